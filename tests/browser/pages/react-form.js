// A form whose controls have no state of their own, and which shows one of two records.
import { createElement as h, useState } from "react";
import { createRoot } from "react-dom/client";

const RECORDS = [
  { name: "Ada", code: "", country: "", city: "", news: false, plan: "free", fixed: "same" },
  { name: "Bob", code: "", country: "", city: "", news: false, plan: "free", fixed: "same" },
];
const CITIES = { "": [], fr: ["Paris", "Lyon"] };

function Profile() {
  const [record, setRecord] = useState(RECORDS[0]);
  const [cities, setCities] = useState([]);
  window.record = record;
  window.showRecord = (index) => setRecord(RECORDS[index]);
  const set = (name, value) => setRecord((old) => ({ ...old, [name]: value }));
  const bound = (name, change = (value) => value) => ({
    name,
    value: record[name],
    onChange: ({ target }) => set(name, change(target.value)),
  });
  const loadCities = (country) => {
    setTimeout(() => setCities(CITIES[country]), 100);
    return country;
  };
  const options = (values) => ["", ...values].map((value) => h("option", { key: value }, value));
  const plan = (value) =>
    h("input", { ...bound("plan"), type: "radio", value, checked: record.plan === value });
  const onChange = ({ target }) => set("news", target.checked);
  return h(
    "form",
    {},
    h("label", {}, "Name", h("input", { ...bound("name"), name: undefined })),
    h(
      "input",
      bound("code", (text) => text.toUpperCase()),
    ),
    h("select", bound("country", loadCities), options(["fr"])),
    cities.length > 0 && h("select", bound("city"), options(cities)),
    h("input", { name: "news", type: "checkbox", checked: record.news, onChange }),
    plan("free"),
    plan("pro"),
    h(
      "input",
      bound("fixed", () => "same"),
    ),
  );
}

createRoot(document.querySelector("main")).render(h(Profile));

"""examples/spending, with a scripted model: 100,000 rows are analysed, and stay in the browser."""

import json
import re
from collections import Counter

from playwright.sync_api import expect

from support.examples import copy_example, uvicorn
from support.manual import block
from support.provider_mocks import mock_provider
from support.visitor import Visitor


def analyst(request):
    if request.results:
        return json.loads(request.results[0])["result"]["output"]
    return [("run_python", {"code": block("analysis.md", "python", "await tools.purchases()")})]


def test_a_question_over_100000_rows_ends_in_a_total_and_a_chart(tmp_path, page):
    port, config = copy_example("spending", tmp_path), tmp_path / "pagehand.toml"
    with mock_provider("chat", analyst, key=None) as model:
        scripted = f'model = "{model.model}"\nbase_url = "{model.base_url}"'
        config.write_text(re.sub("(?m)^model = .*", scripted, config.read_text()))
        with uvicorn("main:app", port, tmp_path) as origin:
            rows, tea = page.request.get(f"{origin}/api/purchases").json(), Counter()
            for row in rows:
                tea[row["day"][:7]] += row["cents"] * (row["item"] == "tea")
            [(month, cents)] = tea.most_common(1)
            assert len(rows) == 100_000

            visitor, posts = Visitor(page).open(origin), []
            page.on("request", lambda sent: sent.post_data and posts.append(sent))
            visitor.button("Which month did I spend most on tea?").click()
            expect(visitor.log.locator(".assistant")).to_have_text(
                f"{month} {cents / 100:.2f} of {tea.total() / 100:.2f}", timeout=90_000
            )
            expect(visitor.log.get_by_role("figure", name="Tea by month")).to_be_visible()

    # All that the turn posts but the declarations, which are neither arguments nor results.
    bodies = [sent.post_data_json | {"tools": None} for sent in posts]
    assert any("output" in body.get("result", "") for body in bodies)
    assert len(json.dumps(bodies)) < 5000
    assert all(url.startswith((origin, "blob:", "data:")) for url in visitor.requests)
    assert visitor.thrown == []

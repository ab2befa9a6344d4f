// What libraries from before ES2015, such as Prototype and MooTools, do to the built-ins.
Array.from = function (items) {
  return items == null ? [] : Array.prototype.slice.call(items);
};
Array.prototype.toJSON = function () {
  return `[${this.map((item) => JSON.stringify(item)).join(", ")}]`;
};
String.prototype.toJSON = function () {
  return `"${this}"`;
};
Date.prototype.toJSON = function () {
  return `"${this.toISOString()}"`;
};
Array.prototype.entries = Array.prototype.clone = function () {
  return this.slice();
};
Element.prototype.remove = function () {
  this.parentNode.removeChild(this);
};
window.Event = window.Request = function () {
  throw new TypeError("This is the library's own class.");
};
window.theirs = [Array.from, Array.prototype.toJSON, JSON.stringify];

"""What models write, the text that a reader expects of it, and the marked-up parts of that text."""

#: The chat and the dashboard agree on these.
EVERYWHERE = [
    ("Takes 2~3 days, or 5~7 abroad", "Takes 2~3 days, or 5~7 abroad", {"del, s": []}),
    ("~5 kg (~~6~~ before), 10~", "~5 kg (6 before), 10~", {"del, s": ["6"]}),
    ("**送料：**無料です", "送料：無料です", {"strong": ["送料："]}),
    ("これは**「重要」**。**次**も", "これは「重要」。次も", {"strong": ["「重要」", "次"]}),
    ("**注意：*必读*。**OK", "注意：必读。OK", {"strong": ["注意：必读。"], "em": ["必读"]}),
    ("**배송비(VAT)**는 ~~없음.~~입니다", "배송비(VAT)는 없음.입니다", {"del, s": ["없음."]}),
    ("见**`a*中`**和**[页](https://a.example/)**吧", "见a*中和页吧", {"strong": ["a*中", "页"]}),
    (r"星\*です\*ね", "星*です*ね", {"em": []}),
    ("A box of 20*30*40 cm, *new*", "A box of 20*30*40 cm, new", {"em": ["new"]}),
    ("**$750** or $5, snake_case_name", "$750 or $5, snake_case_name", {"strong": ["$750"]}),
    ("|a|\n|-|\n|1<br>2<BR />3|", "a 1 2 3", {"td br": ["", ""]}),
    ("`<br>` and List<int> <b>x</b>", "<br> and List<int> <b>x</b>", {"br, b": []}),
    ("H<sub>2</sub>O, m<sup>2</sup>", "H2O, m2", {"sub, sup": ["2", "2"]}),
    ("AT&T &amp; &copy; &#38;lt; &notes; `&amp;`", "AT&T & © &lt; &notes; &amp;", {}),
    ("Free[^1].\n\n[^1]: Mostly", "Free1. 1 Mostly", {"sup": ["1", "1"]}),
    (r"So \(a_1*b*c\), $$x^2 \, y$$", r"So a_1*b*c, x^2 \, y", {"code": ["a_1*b*c", r"x^2 \, y"]}),
    (r"See \[1\]. Prices: $$ or $$$", "See [1]. Prices: $$ or $$$", {"code": []}),
    ("Sizes:\r\n| a |\r\n|--:|\r\n| x \\| y |\r\n", "Sizes: a x | y", {"td": ["x | y"]}),
    ("|a|b|\n|-|-|\n|`str | None`|`c`|", "a b str | None c", {"td": ["str | None", "c"]}),
    ("- > 5 kg\n- >= $9", "> 5 kg >= $9", {"blockquote": []}),
    ("```\n- > 5\n| `a|b`\n```", "- > 5 | `a|b`", {}),
    ("3. c\n   - d\n\n4. e", "c d e", {"ol[start='3'] > li > ul": ["d"]}),
    ("- a\n\n  ```py\n  x = **y\n  ```\n- b", "a x = **y b", {"li pre": ["x = **y"]}),
    ("[a][r]\n\nb\n\nc\n\nd\n\n[r]: https://a.example/", "a b c d", {"a[href]": ["a"]}),
]

IN_THE_CHAT = [
    ("见https://a.example/x。好", "见https://a.example/x。好", {"a": ["https://a.example/x"]}),
    ("https://a.example/東京 か https://a.example/xへ", None, {"a[href$='%AC'], a[href$=x]": 2}),
    ("**https://a.example/x**です", "https://a.example/xです", {"strong a[href$=x]": 1}),
    ("[a](https://a.example/?b=1&amp;c=2&copy=3)", "a", {"a[href$='?b=1&c=2&copy=3']": 1}),
    ("- [x] done\n- [ ] **not**", "☑ done ☐ not", {"li > p": ["☑ done", "☐ not"]}),
    ("- [x] done\n\n- [ ] not", "☑ done ☐ not", {"li > p": ["☑ done", "☐ not"]}),
    ("> a\nb\n> - c", "a b c", {"blockquote li": ["c"]}),
    ("![](https://a.example/p.png)", "https://a.example/p.png", {"img": [], "a": 1}),
    ("Hello\n\nمرحبا `f(x)`", None, {"p:dir(rtl) code:dir(ltr)": ["f(x)"]}),
    (">" * 30 + " deep", ">" * 30 + " deep", {".plain": 1}),
]

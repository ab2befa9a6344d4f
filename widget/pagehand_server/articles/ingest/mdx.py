"""Takes out of Markdown what site generators add to it: imports, JSX and their directives."""

import re

_IMPORT = r"""import\s+(?:[\w\s{},*$]{1,1000}?\sfrom\s*)?["'][^"'\n]+["'];?[ \t]*$"""
_EXPORT = r"export\s+(?:(?:const|let|var)\s+\w+\s*=|default\s|(?:async\s+)?function\b|\{)"
#: Matches text in which nothing is markup: a fenced block, a code span, or an escape. It needs the
#: flags VERBOSE and MULTILINE.
CODE = r"""^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})
      (?s:.*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
    | (?<!`)(?P<ticks>`++)(?:[^\n]|\n(?![ \t]*\n))+?(?<!`)(?P=ticks)(?!`)
    | \\."""
_TOKEN = re.compile(
    rf"""
      (?P<code>{CODE})
    | (?P<imports>^{_IMPORT})
    | (?P<exports>^{_EXPORT})
    | (?P<hidden><(?P<element>(?i:script|style))(?=[\s>])
          (?:(?s:(?!<(?i:(?P=element))).)*?</(?i:(?P=element))\s*>|[^<>]*>)
        | <!--(?s:.*?)(?:-->|\Z) | \{{/\*(?s:.*?)(?:\*/\}}|\Z)
        | \{{%-?\s*comment\s*-?%\}}(?s:.*?)(?:\{{%-?\s*endcomment\s*-?%\}}|\Z)
        | \{{\#\s(?s:(?!\{{\#).)*?\#\}} | \{{\{{/\*(?s:.*?)(?:\*/\}}\}}|\Z)
        | \{{%[^\n{{}}]*%\}} | \{{\{{[<%][^\n{{}}]*[>%]\}}\}} | </?>)
    | (?P<callout>^(?P<indent>[ \t]*):{{3,}}[ \t]*(?P<kind>\w*)(?P<caption>.*))
    | (?P<tag></?(?P<name>[A-Za-z][\w.]*)(?=[\s/>]))
    | (?P<expression>\{{(?!\#))
    """,
    re.MULTILINE | re.VERBOSE,
)
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`(?:[^`\\]|\\(?s:.))*+`"""
_SCRIPT_PART = re.compile(rf"{_STRING}|[{{}}]|\n[ \t]*\n")
_ATTRIBUTE = re.compile(r"""\s*(?:(?P<end>/?>)|(?P<brace>\{)|[\w:-]+|=|"[^"]*"|'[^']*')""")
_CAPTION = re.compile(r"""\s(?:title|label|summary|question)=(?:"([^"]*)"|'([^']*)')""")
_HIDES = re.compile(r"""\shidden(?=[\s/>]|=(?!\{false\}))|display["']?\s*:\s*["']?none""")
_CLASS = re.compile(r"""(\sclass(?:Name)?=(?:"[^"]*"|'[^']*'))""")
# These limit the search for the end of a tag or an expression, which may turn out to be prose.
_MAX_SPAN = 20_000
_MAX_STRAY_BRACES = 50


def without_jsx(source: str, *, is_mdx: bool) -> tuple[str, bool]:
    """Returns the Markdown and HTML in `source`, and whether it was MDX.

    Many `.md` files are MDX too.
    """
    kept = []
    position = strays = 0
    while token := _TOKEN.search(source, position):
        kept.append(source[position : token.start()])
        text, position = token[0], token.end()
        if token["imports"]:
            text, is_mdx = "", True
        elif token["exports"]:
            text, position, is_mdx = "", _statement_end(source, token.start()), True
        elif token["hidden"]:
            text = ""
        elif token["callout"]:
            caption = token["caption"].strip(" \t[]") or token["kind"].capitalize()
            text = f"\n{token['indent']}**{caption}**\n" if caption else ""
        elif token["tag"] and (end := _tag_end(source, position)):
            text, position = source[token.start() : end], end
            if token["name"][0].isupper() and (is_mdx or not token["name"].isupper()):
                # A component's children are prose, and so is the title of a tab or an accordion.
                title = None if text.endswith("/>") else _CAPTION.search(text)
                text, is_mdx = f"**{title[1] or title[2]}**\n" if title else "", True
            elif "{" in text:
                hides = _HIDES.search(_CLASS.sub("", text)) and not text.endswith("/>")
                text = f"<{token['name']}{' hidden' if hides else ''}>"
        elif token["expression"] and is_mdx and strays < _MAX_STRAY_BRACES:
            if end := _brace_end(source, token.start()):
                text, position = _literal(source[position : end - 1].strip()), end
            else:
                strays += 1
        kept.append(text)
    return "".join(kept) + source[position:], is_mdx


def _literal(expression: str) -> str:
    """Returns the text that an expression shows if it is a string literal, and otherwise ""."""
    if not re.fullmatch(_STRING, expression):
        return ""
    text = expression[1:-1]
    return f"\n```\n{text.strip()}\n```\n" if "\n" in text else text.replace("<", "&lt;")


def _tag_end(source: str, position: int) -> int | None:
    limit = position + _MAX_SPAN
    while part := _ATTRIBUTE.match(source, position, limit):
        if part["end"]:
            return part.end()
        end = _brace_end(source, part.end() - 1) if part["brace"] else part.end()
        if end is None:
            break
        position = end
    return None


def _brace_end(source: str, start: int) -> int | None:
    depth = 0
    for part in _SCRIPT_PART.finditer(source, start, start + _MAX_SPAN):
        depth += (part[0] == "{") - (part[0] == "}")
        if depth == 0:
            return part.end()
    return None


def _statement_end(source: str, start: int) -> int:
    """Returns where a JavaScript statement ends: at the first blank line outside braces."""
    depth = 0
    for part in _SCRIPT_PART.finditer(source, start):
        depth += (part[0] == "{") - (part[0] == "}")
        if depth <= 0 and part[0].isspace():
            return part.start()
    return len(source)

from django.contrib import admin

from .models import Author, Book, Chapter, Prize


class Chapters(admin.TabularInline):
    model = Chapter
    extra = 1
    autocomplete_fields = ("translator",)


class Prizes(admin.StackedInline):
    model = Prize
    extra = 0


admin.site.register(Author, search_fields=["name"])
admin.site.register(
    Book,
    list_display=["name", "in_print"],
    list_editable=["in_print"],
    autocomplete_fields=["author", "reviewers"],
    filter_horizontal=["genres"],
    inlines=[Chapters, Prizes],
    fieldsets=[
        (None, {"fields": ["name", "published", "author", "reviewers", "genres", "in_print"]}),
        ("More", {"fields": ["blurb"], "classes": ["collapse"]}),
    ],
)

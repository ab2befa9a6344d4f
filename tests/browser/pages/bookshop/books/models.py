from django.contrib.auth.models import User
from django.db import models


class Named(models.Model):
    name = models.CharField(max_length=50)

    class Meta:
        abstract = True
        ordering = ("id",)

    def __str__(self):
        return self.name


class Author(Named):
    pass


class Genre(Named):
    pass


class Book(Named):
    published = models.DateTimeField(null=True, blank=True)
    author = models.ForeignKey(Author, models.CASCADE, null=True, blank=True)
    reviewers = models.ManyToManyField(Author, related_name="+", blank=True)
    genres = models.ManyToManyField(Genre, blank=True)
    in_print = models.BooleanField(default=True)
    blurb = models.TextField(blank=True, help_text="For the back cover.")


class Chapter(Named):
    book = models.ForeignKey(Book, models.CASCADE)
    translator = models.ForeignKey(Author, models.CASCADE, null=True, blank=True)


class Prize(Named):
    book = models.ForeignKey(Book, models.CASCADE)


def stock():
    User.objects.create_superuser("staff", password="a-password-for-the-test")
    names = ["Ursula Le Guin", "Ann Leckie", "Ann Patchett", *(f"Writer {n}" for n in range(40))]
    Author.objects.bulk_create(Author(name=name) for name in names)
    Genre.objects.bulk_create(Genre(name=name) for name in ("Fantasy", "Essays", "Poetry"))
    Book.objects.bulk_create(Book(name=f"Volume {n}") for n in range(1, 81))

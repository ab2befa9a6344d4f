"""Imported by the API on the server, and by the tools in the page."""

from pydantic import BaseModel, Field, field_validator


class Task(BaseModel):
    title: str = Field(max_length=200, description="What has to be done, in a few words.")

    @field_validator("title")
    @classmethod
    def tidy(cls, title: str) -> str:
        if not title.strip():
            raise ValueError("a task needs a title")
        return " ".join(title.split())

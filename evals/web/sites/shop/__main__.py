"""Takes the user and the password. Fills a database, serves the admin, and writes down its port."""

import secrets
import sys
from datetime import date, timedelta
from pathlib import Path

import django
from django.conf import settings
from django.contrib import admin
from django.contrib.auth import get_user_model
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application
from django.urls import path

PARTS = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
PROCESSORS = [
    "django.template.context_processors.request",
    "django.contrib.auth.context_processors.auth",
    "django.contrib.messages.context_processors.messages",
]
settings.configure(
    SECRET_KEY=secrets.token_hex(),
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    STATIC_URL="/static/",
    INSTALLED_APPS=[*(f"django.contrib.{part}" for part in PARTS), "shop"],
    DATABASES={
        "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path.home() / "shop.db"}
    },
    MIGRATION_MODULES=dict.fromkeys(PARTS),
    # The usual one takes a good part of a second, which would count as a tool's time.
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": PROCESSORS},
        }
    ],
)
django.setup()
urlpatterns = [path("", admin.site.urls)]


def fill():
    from shop.models import Customer, Order  # Models need the settings.

    call_command("migrate", run_syncdb=True)
    get_user_model().objects.create_superuser(sys.argv[1], password=sys.argv[2])
    trades = ("Bakery", "Books", "Cycles", "Florists", "Joinery")
    names = [f"{town} {trade}" for town in ("Alder", "Birch", "Cedar", "Elm") for trade in trades]
    customers = Customer.objects.bulk_create(Customer(name=name) for name in names)
    Order.objects.bulk_create(
        Order(
            reference=f"A-{1000 + number}",
            customer=customers[number % len(customers)],
            due=date(2031, 1, 1) + timedelta(number),
            quantity=1 + number % 9,
        )
        for number in range(160)
    )


def announce(port):
    draft = Path.home() / "port.new"
    draft.write_text(str(port))
    draft.replace(draft.with_suffix(""))


fill()
run("127.0.0.1", 0, StaticFilesHandler(get_wsgi_application()), threading=True, on_bind=announce)

"""The Django settings that the pages need, on top of the record book's."""

from pathlib import Path
from typing import Any, Literal

from django.conf import settings
from django.utils.translation import to_language

from rankbook.web.hosting import hosted_settings
from rankbook.wording.languages import NAMES

_WEB = Path(__file__).parent
_VALIDATORS = ("MinimumLengthValidator", "CommonPasswordValidator", "NumericPasswordValidator")

_APPS = ["django.contrib.messages", "django.contrib.staticfiles", "django.forms", "django_htmx"]

_SETTINGS: dict[str, Any] = {
    "ROOT_URLCONF": "rankbook.web.urls",
    # Phones in a hall reach the laptop by whatever address it has that day. No link that is sent anywhere is built
    # from the Host header.
    "ALLOWED_HOSTS": ["*"],
    "DEMO": False,
    # Where other devices reach the server, such as http://192.168.1.20:8000. Set by `serve`; empty if they cannot.
    "NETWORK_URL": "",
    # The address and port that `serve` listens on. None under another web server.
    "BOUND": None,
    # Set when it was started from the Start menu: the secret in the address that the browser is sent to.
    "DESKTOP_KEY": "",
    "MIDDLEWARE": [
        "django.middleware.security.SecurityMiddleware",
        "whitenoise.middleware.WhiteNoiseMiddleware",
        "rankbook.web.shell.middleware.protect",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "rankbook.web.shell.middleware.Languages",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django_htmx.middleware.HtmxMiddleware",
        "rankbook.web.shell.access.Gate",
        "django.middleware.csrf.CsrfViewMiddleware",
        "rankbook.web.account.sessions.SignedIn",
        "rankbook.web.shell.club.ClubTime",
        "rankbook.web.ladders.visitors.Presence",
        "rankbook.web.shell.errors.Refusals",
    ],
    "TEMPLATES": [
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "DIRS": sorted(_WEB.glob("*/templates")),
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.template.context_processors.request",
                    "django.contrib.messages.context_processors.messages",
                    "rankbook.web.shell.context.shell",
                ],
                "builtins": ["django.templatetags.i18n", "django.templatetags.static", "rankbook.web.shell.tags"],
            },
        }
    ],
    "FORM_RENDERER": "rankbook.web.shell.forms.Renderer",
    "STATIC_URL": "/static/",
    "STATICFILES_DIRS": sorted(_WEB.glob("*/static")),
    "WHITENOISE_USE_FINDERS": True,
    "WHITENOISE_AUTOREFRESH": False,
    "LANGUAGE_CODE": "en",
    "LANGUAGES": [(to_language(code), name) for code, name in NAMES.items()],
    "LANGUAGE_COOKIE_NAME": "rankbook_language",
    "LOCALE_PATHS": [_WEB.parent / "wording" / "locale"],
    "LOGIN_URL": "account:sign-in",
    "AUTH_PASSWORD_VALIDATORS": [{"NAME": f"django.contrib.auth.password_validation.{name}"} for name in _VALIDATORS],
    # Browsers share cookies between the ports of a host, so ours have names of their own.
    "SESSION_COOKIE_NAME": "rankbook_session",
    "CSRF_COOKIE_NAME": "rankbook_csrf",
    "CSRF_COOKIE_HTTPONLY": True,
    "CSRF_FAILURE_VIEW": "rankbook.web.shell.errors.stale_form",
    # Over plain HTTP browsers ignore it with an error; `headers.protect` sends it over HTTPS.
    "SECURE_CROSS_ORIGIN_OPENER_POLICY": None,
    "LOGGING": {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"plain": {"()": "rankbook.web.shell.logs.WithoutSecrets", "fmt": "%(asctime)s %(message)s"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {"django": {"level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
    },
}

_DEMO: dict[str, Any] = {
    "DEMO": True,
    "SESSION_COOKIE_NAME": "rankbook_demo_session",
    "CSRF_COOKIE_NAME": "rankbook_demo_csrf",
}


def web_settings(book: dict[str, Any], *, demo: bool = False) -> dict[str, Any]:
    """What to add to the record book's settings, or replace in them."""
    return (
        _SETTINGS | {"INSTALLED_APPS": [*book["INSTALLED_APPS"], *_APPS]} | hosted_settings() | (_DEMO if demo else {})
    )


def setting(name: Literal["BOUND", "DEMO", "DESKTOP_KEY", "NETWORK_URL", "RATE_LIMIT"]) -> Any:
    """One of our own, which Django's type stubs do not know."""
    return getattr(settings, name)


def is_own_computer() -> bool:
    """As against a public server, where the folders, and restoring a backup, are the operator's."""
    return bool(setting("BOUND"))

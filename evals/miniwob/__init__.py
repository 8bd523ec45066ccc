"""Tasks from MiniWoB++ (Farama Foundation, MIT licence), whose pages the `miniwob` package has."""

from evals.miniwob import clicking, forms
from evals.miniwob.episode import episodes

_LINK = r'link "(?P<link>.*)"'

TASKS = [
    episodes(
        "book-flight",
        r"the (?P<best>\w+) one-way flight from: (?P<origin>.+) to: (?P<to>.+) on (?P<date>.+)\.",
        forms.book_flight,
    ),
    episodes("choose-date", r"Select (?P<date>\S+)", forms.choose_date),
    episodes("choose-list", r"Select (?P<option>.+) from the list", clicking.choose_list),
    episodes("click-checkboxes-large", r"Select (?P<names>.+) and", clicking.click_checkboxes),
    episodes("click-collapsible-2", _LINK, clicking.click_link),
    episodes("click-dialog-2", r'"(?P<label>.+)"', clicking.click_button),
    episodes("click-link", _LINK, clicking.click_link),
    episodes("click-menu", r"Select (?P<path>.+)", clicking.click_menu),
    episodes("click-scroll-list", r"Select (?P<options>.+) from", clicking.click_scroll_list),
    episodes("click-tab-2", _LINK, clicking.click_link),
    episodes("copy-paste-2", r"the (?P<position>\d)", forms.copy_paste),
    episodes(
        "drag-items",
        r"Drag (?P<name>.+?) (to the )?(?P<where>top|bottom|up|down|\d)",
        clicking.drag_items,
    ),
    episodes(
        "email-inbox",
        r'by (?P<sender>.+?) and (click the (?P<icon>\w+)|.*"(?P<reply>.+)"'
        r"|forward that email to (?P<recipient>.+)\.)",
        clicking.email_inbox,
    ),
    episodes("enter-date", r"(?P<month>\d+)/(?P<day>\d+)/(?P<year>\d+)", forms.enter_date),
    episodes("enter-password", r'"(?P<password>.+)"', forms.enter_password),
    episodes("enter-time", r"Enter (?P<time>.+) as", forms.enter_time),
    episodes("login-user-popup", r'"(?P<user>.+)" and .*"(?P<password>.+)"', forms.login_user),
    episodes("navigate-tree", r'"(?P<name>.+)"', clicking.navigate_tree),
    episodes("read-table-2", r"Enter the value", forms.read_table),
    episodes("scroll-text", r"the last word", forms.scroll_text),
    episodes("search-engine", r'"(?P<words>.+?)".* the (?P<position>\d)', clicking.search_engine),
    episodes("social-media", r'user (?P<user>\S+), .*"(?P<button>.+)"', clicking.social_media),
    episodes("terminal", r"extension \.(?P<extension>\S+)|no file extension", forms.terminal),
    episodes("unicode-test", r'"(?P<label>.+)"', clicking.click_button),
    episodes(
        "use-autocomplete",
        r'"(?P<start>.+?)"( and ends with "(?P<end>.+)")?',
        forms.use_autocomplete,
    ),
    episodes("use-slider", r"Select (?P<number>\S+)", forms.use_slider),
    episodes("use-spinner", r"Select (?P<number>\S+)", forms.use_spinner),
]

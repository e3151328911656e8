from playwright.sync_api import expect


def invited(page, phone, name):
    """The owner adds a player and invites them, and they accept on their phone."""
    page.goto("/players/new/")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Name", exact=True).press("Enter")
    expect(page.get_by_role("main")).to_contain_text(name)
    page.goto("/people/invite/")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("radio", name="Player Sees").check()
    page.get_by_label("Plays as").fill(name)
    page.get_by_role("button", name="Create the invitation").click()
    phone.goto(page.get_by_label("Link", exact=True).input_value())
    phone.get_by_label("Username").fill(name.split()[0])
    phone.get_by_label("Password").fill("four other words")
    phone.get_by_role("button", name="Join the club").tap()
    phone.on("dialog", lambda question: question.accept())
    return phone


def names(phone):
    return phone.get_by_role("list", name="Positions").get_by_role("link")


def test_two_players_go_from_joining_to_a_changed_ladder_on_their_phones(page, served, new_page):
    page.get_by_role("link", name="Settings").click()
    page.get_by_role("link", name="Ladders").click()
    page.get_by_role("link", name="New ladder").click()
    page.get_by_label("Name").fill("Tuesday nights")
    page.get_by_role("button", name="Create").click()
    ann, bo = (invited(page, new_page(served, phone=True), name) for name in ("Ann Ash", "Bo Birch"))
    for phone in (ann, bo):
        phone.get_by_role("link", name="See the ladder and join").tap()
        phone.get_by_role("button", name="Join the ladder").tap()
        expect(phone.get_by_text("Joined at position")).to_be_visible()
    expect(names(bo)).to_have_text(["Ann Ash", "Bo Birch"])

    bo.get_by_role("button", name="Challenge Ann Ash").tap()
    expect(bo.get_by_role("region", name="Colours")).to_contain_text("Bo Birch Black")
    bo.get_by_role("button", name="I won").tap()
    expect(bo.get_by_text("once the other player confirms")).to_be_visible()

    ann.reload()
    expect(names(ann)).to_have_text(["Ann Ash", "Bo Birch"])
    ann.get_by_role("link", name="Bo Birch challenged you").tap()
    ann.get_by_role("button", name="Confirm the result").tap()
    ann.get_by_role("link", name="See the ladder").tap()
    expect(names(ann)).to_have_text(["Bo Birch", "Ann Ash"])
    expect(ann.get_by_text("Rematch from")).to_be_visible()
    assert ann.evaluate("document.documentElement.scrollWidth") == 360
    ann.get_by_role("link", name="Graph").tap()
    expect(ann.get_by_role("img", name="From 1 on")).to_be_visible()


def registered(page, phone, link, name):
    """A stranger registers on their phone, the owner lets them in from Home, and they join the ladder."""
    phone.on("dialog", lambda question: question.accept())
    phone.goto(link)
    phone.get_by_label("Your name").fill(name)
    for button in ("Register", "Sign in"):
        phone.get_by_label("Username").fill(name.split()[0])
        phone.get_by_label("Password").fill("four other words")
        if button == "Sign in":
            page.goto("/")
            page.get_by_role("link", name="See who").click()
            page.get_by_role("link", name=f"Decide {name}").click()
            page.get_by_role("button", name="Let them in").click()
            expect(page.get_by_text(f"{name} can now sign in")).to_be_visible()
        phone.get_by_role("button", name=button).tap()
        expect(phone.get_by_text("You are registered")).to_have_count(int(button == "Register"))
    phone.get_by_role("link", name="See the ladder and join").tap()
    phone.get_by_role("button", name="Join the ladder").tap()
    expect(phone.get_by_text("Joined at position")).to_be_visible()
    return phone


def test_two_strangers_register_play_disagree_and_settle_it(page, served, new_page):
    page.goto("/ladders/new/")
    page.get_by_label("Name").fill("Tuesday nights")
    page.get_by_role("button", name="Create").click()
    page.goto("/people/")
    page.get_by_role("link", name="Registration").click()
    page.get_by_role("radio", name="An owner").check()
    page.get_by_role("button", name="Save").click()
    link = page.get_by_label("Link", exact=True).input_value()
    ann, bo = (registered(page, new_page(served, phone=True), link, name) for name in ("Ann Ash", "Bo Birch"))

    bo.get_by_role("button", name="Challenge Ann Ash").tap()
    bo.get_by_role("button", name="I won").tap()
    expect(bo.get_by_text("You say that you won.")).to_be_visible()
    ann.goto(bo.url)
    ann.get_by_text("That is not right").tap()
    ann.get_by_role("button", name="I won").tap()
    expect(ann.get_by_role("main")).to_contain_text("Bo Birch reports having won. You say that you won.")
    expect(ann.get_by_role("button", name="Confirm")).to_have_count(0)
    assert ann.evaluate("document.documentElement.scrollWidth") == 360

    page.goto("/")
    page.get_by_role("link", name="Settle Bo Birch – Ann Ash").click()
    expect(page.get_by_role("main")).to_contain_text("Bo Birch reports having won. Ann Ash reports having won.")
    ann.get_by_role("button", name="They are right: I lost").tap()
    ann.get_by_role("link", name="See the ladder").tap()
    expect(names(ann)).to_have_text(["Bo Birch", "Ann Ash"])
    page.goto("/")
    expect(page.get_by_text("The players disagree")).to_have_count(0)

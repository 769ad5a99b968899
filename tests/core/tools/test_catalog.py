from concurrent.futures import ThreadPoolExecutor

import pytest

from hermes_lean.core.tokens import estimate
from hermes_lean.core.tools.catalog import Catalog, Requested
from hermes_lean.wire.view import Tool

BUILTIN = {
    "terminal": "Execute commands.",
    "read_file": "Read a file.",
    "patch": "Edit a file.",
    "web_search": "Search the web.",
    "image_generate": "Generate images from a prompt.",
    "cronjob_manage": "Scheduled jobs.",
}
THINGS = ("issue", "tag", "branch", "gist", "label", "release", "star")
FORGE = {f"mcp__forge__{verb}_{thing}": f"{verb} one {thing}" for verb in ("get", "create") for thing in THINGS}
FORGE |= {f"mcp__forge__view_page_{number}": "View a page" for number in range(20)}
TRACKER = {"mcp__bug-tracker__get_issue": "Read a ticket", "mcp__bug-tracker__close_ticket": "Close a ticket"}


def catalog_of(descriptions, *args, **options):
    return Catalog([Tool(name, text, {}) for name, text in descriptions.items()], *args, **options)


@pytest.fixture
def catalog():
    return catalog_of(BUILTIN | FORGE | TRACKER)


@pytest.mark.parametrize(
    ("name", "toolset", "builtin"),
    [
        ("todo_list", "todo", True),
        ("kanban_new_thing", "kanban", True),
        ("WebFetch", "web", True),
        ("Bash", "terminal", True),
        ("book_flight", "other", True),
        ("mcp__my_server__read_file", "mcp-my_server", False),
        ("mcp_forge_get_tag", "mcp-forge", False),
    ],
)
def test_a_toolset_is_derived_from_the_name(name, toolset, builtin):
    catalog = catalog_of({name: ""})
    assert (catalog.toolset_of(name), catalog.is_builtin(name)) == (toolset, builtin)


def test_the_hosts_toolsets_win():
    catalog = catalog_of({"mcp_my_forge_tag": "", "tide": ""}, {"mcp_my_forge_tag": "mcp-my-forge", "tide": "sea"})
    assert catalog.toolsets == {"mcp-my-forge": ["mcp_my_forge_tag"], "sea": ["tide"]}
    assert catalog.short_name("mcp_my_forge_tag") == "tag"
    assert not catalog.is_builtin("tide")


@pytest.mark.parametrize(
    ("asked", "tools"),
    [
        ((["FILES"], "", ""), ["read_file", "patch"]),
        ((["file, web"], "", ""), ["read_file", "patch", "web_search"]),
        ((["cron"], "", ""), ["cronjob_manage"]),
        ((["Bug_Tracker"], "", ""), list(TRACKER)),
        ((["web_search"], "", ""), ["web_search"]),
        (([], "image_gen", ""), ["image_generate"]),
        (([], "bash", ""), ["terminal"]),
        (([], "Get_Tag", ""), ["mcp__forge__get_tag"]),
        (([], "mcp_forge_get_issue", ""), ["mcp__forge__get_issue"]),
        ((["forge"], "get_issue", ""), ["mcp__forge__get_issue"]),
        ((["mcp-forge"], "", "gist"), ["mcp__forge__get_gist", "mcp__forge__create_gist"]),
        (([], "", "close_ticket"), ["mcp__bug-tracker__close_ticket"]),
        (([], "", "weather in Oslo"), ["web_search"]),
    ],
)
def test_find_forgives_how_a_thing_is_asked_for(catalog, asked, tools):
    assert catalog.find(*asked) == Requested(tuple(tools))


def test_a_large_server_is_never_loaded_whole(catalog):
    assert catalog.find(["forge"], "", "") == Requested(too_large=("mcp-forge",))


def test_what_matches_nothing_or_several_tools_is_missed(catalog):
    assert catalog.find(["web", "teleport"], "get_issue", "") == Requested(("web_search",), ("teleport", "get_issue"))
    assert catalog.find([], "", "zzyzx") == Requested(missed=("zzyzx",))


@pytest.mark.parametrize("query", ["tạo ảnh", "tao anh", "生成图片", "нарисуй кота"])
def test_queries_in_other_languages_find_english_descriptions(catalog, query):
    assert catalog.find([], "", query).tools[0] == "image_generate"
    strangers = catalog_of({"mcp__art__paint": "Generate an image"} | FORGE)
    assert strangers.find([], "", query).tools == ("mcp__art__paint",)


@pytest.mark.parametrize("budget", [0, 5, 20, 60, 200, 1_500, 100_000])
def test_the_listing_is_bounded_with_built_ins_first(budget):
    catalog = catalog_of({f"mcp__server{n % 100}__tool_{n}": "" for n in range(5_000)} | BUILTIN)
    listing = catalog.listing(catalog.tools, budget)
    assert estimate(listing) <= 3 * budget
    assert budget < 60 or all(name in listing for name in BUILTIN)
    assert budget < 1_500 or "server99" in listing  # 15 tokens a server are ample for its name and count
    assert ("tool_4999" in listing) == (budget == 100_000)


@pytest.mark.parametrize("budget", [40, 100, 300])
@pytest.mark.parametrize("pattern", ["{verb}_{thing}", "{thing}_{verb}", "forge_{verb}_{thing}", "{verb}{thing}"])
def test_a_cut_listing_has_every_server_and_every_kind_of_action(pattern, budget):
    verbs = ("add", "archive", "close", "create", "delete", "get", "list", "merge", "search", "update", "watch")
    names = {pattern.format(verb=verb, thing=thing.title()): verb for verb in verbs for thing in THINGS * 2}
    tools = {f"mcp__forge__{name}": f"{verb.title()} one." for name, verb in names.items()}
    catalog = catalog_of(tools | TRACKER | {"mcp__zoo__feed": "Feed an animal."})
    listing = catalog.listing(catalog.tools, budget)
    assert all(word in listing for word in (*verbs, "bug-tracker", "zoo"))
    assert budget == 40 or estimate(listing) <= budget


def test_the_listing_has_only_hidden_tools(catalog):
    assert catalog.listing(["patch", "mcp__forge__get_tag"], 100) == "patch\nmcp-forge: get_tag"


def test_threads_share_one_catalog(catalog):
    with ThreadPoolExecutor(8) as pool:
        best = pool.map(lambda thing: catalog.search(f"create {thing}")[0].name, THINGS * 10)
    assert list(best) == [f"mcp__forge__create_{thing}" for thing in THINGS * 10]


def test_meaning_counts_only_once_every_tool_is_indexed():
    class Embedder:
        unindexed = "label"

        def prepare(self, passages):
            self.prepared = passages

        def similarities(self, query, passages):
            return [None if self.unindexed in text else 0.8 * ("ticket" in text) for text in passages]

    embedder = Embedder()
    catalog = catalog_of(FORGE | TRACKER, embedder=embedder)
    assert len(embedder.prepared) == len(catalog.tools)
    assert catalog.search("complaint") == []
    embedder.unindexed = "none of them"
    assert set(catalog.find([], "", "complaint").tools) == set(TRACKER)

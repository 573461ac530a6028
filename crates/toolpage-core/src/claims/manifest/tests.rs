use serde_json::json;

use super::*;

fn read(manifest: &Value) -> Claims {
    Claims::read(manifest.to_string().as_bytes()).unwrap()
}

/// Compares with a line for each tool, server and card.
#[track_caller]
fn check(manifest: Value, expected: &[&str]) {
    let Claims { tools, tool_count, servers, cards, .. } = read(&manifest);
    let lines = (tools.iter().map(|tool| format!("{} [{}]", tool.signature(), tool.place())))
        .chain(tool_count.map(|count| format!("{count} in all")))
        .chain(servers.iter().map(|server| format!("server {server}")))
        .chain(cards.iter().map(|card| format!("card {card}")));
    assert_eq!(lines.collect::<Vec<_>>(), expected);
}

#[test]
fn lists_of_tools() {
    let schema = json!({"type": "object", "properties": {"q": {"type": "string"}}, "required": ["q"]});
    for tool in [
        json!({"name": "find", "inputSchema": schema}),
        json!({"name": "find", "parameters": schema}),
        json!({"type": "function", "function": {"name": "find", "parameters": schema}}),
        json!({"name": "find", "parameters": [{"name": "q", "type": "string", "required": true}, 7]}),
    ] {
        check(json!({"endpoints": {"all": "/all.json"}, "tools": [tool]}), &["find(q: string) [page]"]);
    }
    check(
        json!({"tools": ["a", {"name": "b c"}, {"title": "nameless"}, null]}),
        &["a [page]", r#""b c" [page]"#],
    );
    check(json!({"tools": {"a": "Does a.", "b": {"description": "Does b."}}}), &["a [page]", "b [page]"]);
    check(
        json!({"tools_url": "/app", "tools": [{"name": "a"}, {"name": "b", "path": "/b"}]}),
        &[r#"a [page "/app"]"#, r#"b [page "/b"]"#],
    );
}

#[test]
fn http_actions() {
    let tools = json!([
        {"name": "join", "uri": "https://a.example/join", "method": "post", "returnSchema": {}},
        {"name": "ask", "uri": "/#ask", "method": "interactive"},
        {"name": "news", "url": "/news", "method": "GET", "parameters": []},
    ]);
    let expected =
        [r#"join [POST "https://a.example/join"]"#, r#"ask [page "/#ask"]"#, r#"news() [GET "/news"]"#];
    check(json!({"spec": "webmcp/0.1", "tools": tools}), &expected);
}

#[test]
fn site_maps() {
    let pages = json!([{"url": "/", "intents": ["find"]}, {"url": "/news", "intents": ["join"]}]);
    let map = json!({"spec": "webmcp/0.1", "site": {"name": "Quay", "pages": pages, "flows": [{"id": "f"}]}});
    assert_eq!(read(&map).name, "Quay");
    check(map, &[r#"find [page "/"]"#, r#"join [page "/news"]"#]);
}

#[test]
fn servers_and_their_cards() {
    let transports = json!({"json-rpc": {"url": "/mcp"}, "sse": {"url": "/sse"}});
    check(
        json!({"mcp_server": "/mcp", "transports": transports, "tools": 14}),
        &["14 in all", "server /mcp", "server /sse"],
    );
    for card in [
        json!({"endpoint": "/mcp", "protocolVersion": "2024-11-05"}),
        json!({"mcpServers": {"one": {"url": "/mcp"}, "local": {"command": "run"}}}),
        json!({"serverInfo": {"name": "s"}, "transport": {"endpoint": "/mcp"}, "capabilities": ["tools"]}),
        json!({"serverUrl": "/mcp", "transport": "documentation-only"}),
        json!({"name": "org/s", "remotes": [{"type": "streamable-http", "url": "/mcp"}]}),
    ] {
        check(card, &["server /mcp"]);
    }
    check(json!({"$schema": "https://a.example/v1/server-card.schema.json", "name": "org/s"}), &[]);
    check(
        json!({"serverUrl": "/mcp", "tools": [{"name": "a"}], "browserTools": [{"name": "b"}]}),
        &["a [MCP server]", "b [page]", "server /mcp"],
    );
}

#[test]
fn catalogs() {
    let entries = json!([
        {"type": CARD_TYPE, "url": "/mcp/server-card"},
        {"type": CARD_TYPE, "data": {"remotes": [{"url": "/inline"}]}},
        {"type": "application/other+json", "url": "/other"},
    ]);
    check(json!({"specVersion": "1.0", "entries": entries}), &["server /inline", "card /mcp/server-card"]);
}

#[test]
fn keeps_what_a_page_can_be_compared_with() {
    let file = "\u{feff} {\"tools\": [{\"name\": \"a\", \"description\": \"\\ud800 A.\", \"inputSchema\": {\"x\": 1}}]}";
    let tool = Claims::read(file.as_bytes()).unwrap().tools.remove(0);
    assert_eq!((&*tool.name, &*tool.description), ("a", "\u{fffd} A."));
    assert_eq!(*tool.schema().unwrap().value(), json!({"x": 1}));
}

#[test]
fn counts_the_tools_past_the_limit() {
    let claims = read(&json!({"tools": vec!["a"; limits::TOOLS_PER_PAGE + 2]}));
    assert_eq!(
        (claims.tools.len(), claims.tool_count),
        (limits::TOOLS_PER_PAGE, Some(limits::TOOLS_PER_PAGE + 2))
    );
}

#[test]
fn other_files_claim_nothing() {
    for file in ["", "<!doctype html>", "Not found", "[]", r#"{"error": "not found"}"#, r#"{"entries": [1]}"#]
    {
        assert_eq!(Claims::read(file.as_bytes()), Err(Unreadable::Other), "{file}");
    }
    assert_eq!(Claims::read(b"{\n\"tools\": [,]}"), Err(Unreadable::Broken(2)));
    assert_eq!(Claims::read(r#"{"a":"#.repeat(100_000).as_bytes()), Err(Unreadable::Broken(1)));
}

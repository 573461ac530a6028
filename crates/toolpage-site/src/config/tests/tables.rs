use super::*;

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "name,unit_price,zip\nAna Núñez,12.5,08001\n\"Bo, Jr\",1234,17001\n";
    let utf16 = format!("\u{feff}{}", clean.replace(",1", "\t1").replace(",0", "\t0").replacen(',', "\t", 2));
    let mut saved: Vec<Vec<u8>> = [
        clean,
        &format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        &clean.replace('\n', "\r"),
        &clean.replace('\n', ",,\n,,,,\n\n"),
        &format!("Prices, 2027,\n,,\n{clean}").replace(", 2027", " 2027,"),
        &format!("Prices, spring 2027\n\n{clean}"),
        &format!("Prices\nExported today\n{clean}name,unit_price,zip"),
        "name;unit_price;zip\nAna Núñez;12,5;08001\nBo, Jr;1.234;17001",
        "sep=;\r\nname;unit_price;zip\r\nAna Núñez;12,50;08001\r\nBo, Jr;1\u{a0}234,00;17001",
        " Name , Unit Price ,ZIP\nAna Núñez , 12.50, 08001\n\"Bo, Jr\",\"1,234.00\",17001",
        ",name,unitPrice,zip\n0,Ana Núñez,\"12,5\",08001,\n1,\"Bo, Jr\",1234,17001,",
        "name|unit-price|zip\nAna Núñez|12.5|08001\nBo, Jr|1.234E+03|17001",
    ]
    .map(Into::into)
    .into();
    saved.push(utf16.encode_utf16().flat_map(u16::to_le_bytes).collect());
    saved.push(utf16.encode_utf16().flat_map(u16::to_be_bytes).collect());
    for bytes in saved {
        let expected = json!([
            {"name": "Ana Núñez", "unit_price": 12.5, "zip": "08001"},
            {"name": "Bo, Jr", "unit_price": 1234, "zip": "17001"},
        ]);
        check(&over("a.csv", "", "name unit_price zip", ""), &[("a.csv", bytes)], items(expected));
    }
}

#[test]
fn all_of_a_column_decides_its_type() {
    for (cells, values) in [
        (["1", ""], json!([1, null])),
        (["TRUE", "false"], json!([true, false])),
        (["no", "yes"], json!(["no", "yes"])),
        (["41.385", "-2.173"], json!([41.385, -2.173])),
        (["1", "9007199254740993"], json!(["1", "9007199254740993"])),
        (["600 123 456", "+34600"], json!(["600 123 456", "+34600"])),
        (["192.168.100.200", "10.100.100.100"], json!(["192.168.100.200", "10.100.100.100"])),
        (["\"a\n\"\"b\"\"\"", "5\" disk"], json!(["a\n\"b\"", "5\" disk"])),
    ] {
        let expected = json!([{"k": "x", "v": values[0]}, {"k": "y", "v": values[1]}]);
        check_document("a.csv", format!("k,v\nx,{}\ny,{}", cells[0], cells[1]), Ok(expected));
    }
}

#[test]
fn an_ambiguous_table_is_refused() {
    for (text, message) in [
        (
            "k;v\nx;7\ny;1.234",
            r#"a.csv:3: "1.234" in the column "v" can be read in two ways. Set `csv.decimal`"#,
        ),
        ("k,v\nx,\"1,234\"", r#"a.csv:2: "1,234" in the column "v" can be read in two ways."#),
        ("k,v\nx,\"101,102,103\"", r#"a.csv:2: "101,102,103" in the column"#),
        ("k,v\nx,1\n\ny,2,3", "a.csv:4: this row has 3 cells where the header on line 1 has 2."),
        ("k,v,w\nx,1,\ny,2,3,", "a.csv:3: this row has 4 cells"),
        ("k,v,w\nx,1,2\ny,2", "a.csv:3: this row has 2 cells"),
        ("k,v,\nx,1,2", "a.csv:2: this row has 3 cells where the header on line 1 has 2."),
        ("Name,v,name\nx,1,2", r#"a.csv:1: the columns "Name" and "name" have the same name."#),
        ("k,v\nx,\"one\ny,two", "a.csv:2: a quote in this row is not closed."),
        ("k,v\nx,\"one\ny,\"two\"\nz,3", "a.csv:2: a quote in this row is not closed."),
        ("1,2\n3,4", "a.csv:1: no header was found here."),
    ] {
        check_document("a.csv", text, Err(message));
    }
}

#[test]
fn options_settle_what_the_file_does_not() {
    for (option, text, value) in [
        ("decimal = ','", "k;v\nx;1.234", json!(1234)),
        ("decimal = '.'", "k;v\nx;1.234", json!(1.234)),
        ("text = ['V']", "k;v\nx;1.230", json!("1.230")),
        ("lists.v = ','", "k;v\nx;a, b,", json!(["a", "b"])),
        ("header_line = 2", "Made,today\nk,v\nx,1", json!(1)),
        ("delimiter = ';'", "v\n1,5", json!(1.5)),
    ] {
        let config = over("a.csv", &format!("csv.{option}"), "v", "");
        check(&config, &[("a.csv", text)], items(json!([{"v": value}])));
    }
    let slip =
        Fails(r#"a.csv:1: there is no column "prize", which the `csv` options name. Did you mean "price"?"#);
    check(&over("a.csv", "csv.text = ['prize']", "price", ""), &[("a.csv", "price\n1")], slip);
}

#[test]
fn a_stray_cell_among_numbers_is_pointed_out() {
    let warning = "a.csv:3: \"n/a\" is not a number, so the whole column \"v\" is text. \
                   Correct or empty the cell, or confirm with `csv.text = [\"v\"]`.";
    let files = [("a.csv", "v,zip\n1,08001\nn/a,17001\n3,17002")];
    check(&over("a.csv", "", "v", ""), &files, Has("/warnings", json!([warning])));
    check(&over("a.csv", "csv.text = ['v']", "v", ""), &files, Has("/warnings", json!([])));
}

#[test]
fn dates_saved_as_counts_of_days_are_pointed_out() {
    let warning = r#"a.csv:2: "Date" is the number 46389. Format the column as dates like 2027-03-15, and export it again."#;
    check(
        &over("a.csv", "", "date", ""),
        &[("a.csv", "Date,zip\n46389,43001")],
        Has("/warnings", json!([warning])),
    );
}

#[test]
fn a_row_of_totals_is_no_record() {
    let records = || Ok(json!([{"k": "x", "v": 1.5, "w": "p"}, {"k": "y", "v": 2, "w": "q"}]));
    for last in ["Total,3.5,", "GRAND TOTAL:,$3.50,", "合計,3.5", ",3.5,Summe"] {
        check_document("a.csv", format!("k,v,w\nx,1.5,p\ny,2,q\n\n{last}"), records());
    }
    check_document("a.csv", "k;v;w\nx;1,5;p\ny;2;q\nTotal;3,50;", records());
}

#[test]
fn a_row_that_may_be_totals_needs_a_choice() {
    for (rows, message, count) in [
        ("x,1\ny,2\n,3", "a.csv:4: this row looks like a spreadsheet's totals.", 3),
        ("x,1\ny,2\nTotal,9", "a.csv:4: this row looks like", 3),
        ("Total,3\nx,1\ny,2", "a.csv:2: this row looks like", 3),
        ("x,1\nNorth total,1\ny,2\nSouth total,2\nTotal,3\nAverage,1.5", "a.csv:3: this row looks like", 6),
    ] {
        let files = [("a.csv", format!("k,v\n{rows}"))];
        check(&over("a.csv", "", "v", ""), &files, Fails(message));
        check(&over("a.csv", "csv.totals = true", "v", ""), &files, items(json!([{"v": 1}, {"v": 2}])));
        check(&over("a.csv", "csv.totals = false", "v", ""), &files, Has("/t/counts", json!([count, 0])));
    }
}

#[test]
fn a_row_that_adds_up_by_chance_is_not_dropped() {
    for rows in ["Shell,1,381\nBP,2,241\nTotal,3,263", "Shell,1,\nBP,0,\nTotal,1,"] {
        check(
            &over("a.csv", "", "v", ""),
            &[("a.csv", format!("k,v,w\n{rows}"))],
            Fails("a.csv:4: this row looks like"),
        );
    }
}

#[test]
fn a_record_may_be_called_total() {
    for rows in [
        "1,Shell,381\n2,BP,241\n3,Total,263",
        "1,Good,40\n2,Poor,4\n3,Average,17",
        "1,Alien,1979\n2,Heat,1995\n3,Total Recall,1990",
        "x,1,\nTotal,7,\ny,2,",
        "x,1,\ny,2,\nTotal Recall,1990,",
        "x,1,Peru\ny,2,Chad\nTotal,7,France",
    ] {
        check(
            &over("a.csv", "", "v", ""),
            &[("a.csv", format!("k,v,w\n{rows}"))],
            Has("/t/counts", json!([3, 0])),
        );
    }
}

use grundy::{Budget, Locale, Table, TableOptions};
use grundy_render::draw::{Plot, Screen};
use unicode_width::UnicodeWidthStr;

use crate::draw::{HOSTILE, game, text_of};

fn table(rules: &str, settings: &[(&str, &str)]) -> Table {
    game(rules, settings)
        .table(&TableOptions::default(), &Budget::default())
        .unwrap()
}

fn plain(table: &Table, columns: usize) -> String {
    Plot::new("title", table).unwrap().terminal(&Screen {
        columns,
        colour: false,
        locale: Locale::En,
    })
}

/// The width, and the pixels.
fn decoded(bytes: &[u8]) -> (usize, Vec<[u8; 4]>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(bytes))
        .read_info()
        .unwrap();
    let mut data = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut data).unwrap().width as usize;
    (width, data.as_chunks().0.to_vec())
}

#[test]
fn a_scatter_plot_puts_each_value_at_its_height() {
    let text = plain(&table("bash", &[("m", "2"), ("n", "0..4")]), 80);
    assert!(
        text.contains("2 ┤       •\n1 ┤    •        •\n0 ┤ ■        ■\n"),
        "{text}"
    );
}

#[test]
fn a_heat_map_has_its_first_axis_across_and_its_second_up() {
    let table = table(
        "state a, b  move (a - 1, b) if b == 0",
        &[("a", "0..3"), ("b", "0..1")],
    );
    let text = plain(&table, 80);
    assert!(text.contains("b\n1 ┤████████\n0 ┤██· ██·\n"), "{text}");
}

#[test]
fn one_lost_position_among_millions_shows() {
    let rules = "state a, b  lose if a == 1001 and b == 77  win if true";
    let table = table(rules, &[("a", "0..1500"), ("b", "0..1500")]);
    let map: String = plain(&table, 80)
        .lines()
        .filter(|line| line.contains(['│', '┤']))
        .collect();
    assert_eq!(map.matches(['▀', '▄', '█']).count(), 1);
    let (width, pixels) = decoded(&Plot::new("", &table).unwrap().png());
    let below_the_legend = &pixels[160 * width..];
    assert_eq!(
        below_the_legend
            .iter()
            .filter(|[red, green, ..]| red.saturating_sub(*green) > 40)
            .count(),
        1
    );
}

#[test]
fn every_shape_of_table_fits_every_format() {
    let cases: [(&str, &[(&str, &str)]); 11] = [
        ("nim", &[("n", "0")]),
        ("nim", &[("n", "7..7")]),
        ("nim", &[("n", "5..4000")]),
        ("0.77", &[("n", "0..300000")]),
        ("nim-heaps", &[]),
        ("bash", &[("m", "1..3"), ("n", "0..3000")]),
        ("wythoff", &[("a", "0..99"), ("b", "0..99")]),
        ("wythoff", &[("a", "3"), ("b", "0..30")]),
        ("state a, b where a < b  move (a, b - 1)", &[]),
        (
            "loopy  state n where n < 5000  move n - 1 if n < 9  move n if n >= 9",
            &[("n", "0..4999")],
        ),
        ("state s: string  move s[1:] if len(s) > 0", &[]),
    ];
    for (rules, settings) in cases {
        let table = table(rules, settings);
        let plot = Plot::new(HOSTILE, &table).unwrap();
        let svg = plot.svg(Locale::En);
        assert!(
            svg.len() < 1 << 20 && !svg.contains("\"NaN") && text_of(&svg).contains(HOSTILE),
            "{rules}"
        );
        assert!(decoded(&plot.png()).0 > 400);
        for columns in [1, 80, 133] {
            assert!(
                plain(&table, columns)
                    .lines()
                    .all(|line| line.width() <= columns.max(80)),
                "{rules}"
            );
        }
    }
}

#[test]
fn too_many_axes_are_an_error_that_says_what_to_fix() {
    let table = table("state a, b, c  move (a - 1, b, c)", &[("c", "0..4")]);
    let error = Plot::new("", &table).err().unwrap();
    assert_eq!(
        error.suggestion().unwrap().english(),
        "fix the others, as in `c=2`"
    );
}

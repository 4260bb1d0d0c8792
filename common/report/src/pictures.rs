//! Figures as PNG and PDF. Unlike SVG, these need this machine's fonts.

use resvg::tiny_skia;
use resvg::usvg::{self, fontdb};

use crate::FigureFile;

/// Journals ask for 300 at least, and for more where there is small text.
const DOTS_AN_INCH: f64 = 600.0;
/// A taller picture gets fewer dots, down to half.
const MOST_PIXELS: f64 = 40e6;
const CHINESE_FONTS: [&str; 8] = [
    "Microsoft YaHei",
    "PingFang SC",
    "Noto Sans CJK SC",
    "Source Han Sans SC",
    "SimHei",
    "Hiragino Sans GB",
    "WenQuanYi Micro Hei",
    "SimSun",
];
const LATIN_FONTS: [&str; 5] = [
    "Arial",
    "Helvetica",
    "Liberation Sans",
    "Noto Sans",
    "DejaVu Sans",
];

pub struct Painter {
    options: usvg::Options<'static>,
    /// As SVG's `font-family` has them.
    families: String,
}

impl Painter {
    /// Fails, with the cure, if the fonts that these figures need are missing.
    pub fn new(figures: &[FigureFile]) -> Result<Self, String> {
        Self::with_fonts(
            system_fonts(),
            figures
                .iter()
                .any(|figure| redian_hotspots::is_chinese(&figure.svg)),
        )
    }

    /// Fails as [`Self::new`] would on any figure in this language, so that a job can say so before it trains.
    pub fn check(needs_chinese: bool) -> Result<(), String> {
        Self::with_fonts(system_fonts(), needs_chinese).map(drop)
    }

    fn with_fonts(fonts: fontdb::Database, needs_chinese: bool) -> Result<Self, String> {
        let is_installed = |name: &&str| {
            fonts
                .faces()
                .any(|face| face.families.iter().any(|(family, _)| family == name))
        };
        let (latin, chinese) = (
            LATIN_FONTS.into_iter().find(is_installed),
            CHINESE_FONTS.into_iter().find(is_installed),
        );
        // One font for all of a figure, since a fallback would be chosen anew for each label.
        let Some(family) = (if needs_chinese {
            chinese
        } else {
            latin.or(chinese)
        }) else {
            let (script, font, package) = match needs_chinese {
                true => ("Chinese", "Noto Sans CJK SC", "fonts-noto-cjk"),
                false => ("Latin", "Arial", "fonts-liberation"),
            };
            return Err(format!(
                "PNG and PDF figures need a {script} font, and this machine has none that redian knows; install one such as {font} \
                 (on Debian and Ubuntu, the package {package}), or use --figure-format svg, which needs none"
            ));
        };
        let options = usvg::Options {
            fontdb: fonts.into(),
            ..usvg::Options::default()
        };
        Ok(Self {
            options,
            families: format!("'{family}'"),
        })
    }

    fn tree(&self, figure: &FigureFile) -> Result<usvg::Tree, String> {
        let svg = figure.svg.replacen(
            "font-family=\"",
            &format!("font-family=\"{}, ", self.families),
            1,
        );
        usvg::Tree::from_str(&svg, &self.options).map_err(|error| error.to_string())
    }

    pub fn png(&self, figure: &FigureFile) -> Result<Vec<u8>, String> {
        let tree = self.tree(figure)?;
        let (inches, aspect) = (
            figure.centimetres / 2.54,
            f64::from(tree.size().height() / tree.size().width()),
        );
        let dots = (MOST_PIXELS / (inches * inches * aspect))
            .sqrt()
            .clamp(DOTS_AN_INCH / 2.0, DOTS_AN_INCH)
            .floor();
        let (width, height) = (
            (inches * dots).ceil() as u32,
            (inches * aspect * dots).ceil() as u32,
        );
        let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or("the figure is too large")?;
        pixels.fill(tiny_skia::Color::WHITE);
        let scale = width as f32 / tree.size().width();
        resvg::render(
            &tree,
            tiny_skia::Transform::from_scale(scale, scale),
            &mut pixels.as_mut(),
        );

        let (mut bytes, a_metre) = (Vec::new(), (dots / 0.0254).ceil() as u32);
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: a_metre,
            yppu: a_metre,
            unit: png::Unit::Meter,
        }));
        let opaque = Vec::from_iter(
            pixels
                .data()
                .as_chunks()
                .0
                .iter()
                .map(|&[red, green, blue, _]| [red, green, blue]),
        );
        let written = encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(opaque.as_flattened()));
        written.map(|()| bytes).map_err(|error| error.to_string())
    }

    pub fn pdf(&self, figure: &FigureFile) -> Result<Vec<u8>, String> {
        let tree = self.tree(figure)?;
        let page = svg2pdf::PageOptions {
            dpi: tree.size().width() * 2.54 / figure.centimetres as f32,
        };
        svg2pdf::to_pdf(&tree, svg2pdf::ConversionOptions::default(), page)
            .map_err(|error| error.to_string())
    }
}

fn system_fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    fonts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_without_a_chinese_font_is_told_what_to_install() {
        let message = Painter::with_fonts(fontdb::Database::new(), true)
            .err()
            .unwrap();
        assert!(message.contains("Chinese font") && message.contains("--figure-format svg"));
    }
}

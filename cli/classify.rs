use std::path::PathBuf;

use redian_engine::classify::{self, Method, PassageOptions, TUNING_FOLDS, TrainOptions};
use redian_engine::{Error, Result};

use crate::progress::say;
use crate::scores;
use crate::streaming::{Output, Source};

#[derive(clap::Subcommand)]
pub enum Arguments {
    /// Train a classifier on labelled texts
    Train(Box<Train>),
    /// Measure a classifier on labelled texts
    Test(Test),
    /// Print each text's label and score, as CSV
    Predict {
        #[command(flatten)]
        apply: Apply,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(clap::Args)]
#[command(
    mut_arg("topics", |flag| flag.help("The number of topics, or the values to choose among [default: 100, or 50 for sentence-cnn; fewer on a small corpus]")),
    mut_arg("min_df", |flag| flag.help(
        "Leave out words found in fewer than N texts [default: 1 for svm, 1 or 2 for sentence-cnn, else by the corpus's size]"
    )),
    mut_arg("beta", |flag| flag.help("The prior weight of each word in a topic [default: 0.01, or 0.1 for sentence-cnn]")),
    mut_arg("start", |flag| flag.help("Where training the topics starts [default: random]")),
    mut_arg("resamples", |flag| flag.hide(true)),
    mut_arg("rank_by", |flag| flag.hide(true)),
    mut_arg("periods", |flag| flag.hide(true)),
    mut_arg("lang", |flag| flag.hide(true)),
    mut_arg("encoder", |flag| flag.hide(true)),
    mut_arg("from", |flag| flag.hide(true)),
    mut_arg("defaults", |flag| flag.hide(true)),
    mut_arg("no_corpus", |flag| flag.hide(true)),
    mut_arg("keep_notices", |flag| flag.hide(true)),
    mut_arg("keep_duplicates", |flag| flag.hide(true))
)]
pub struct Train {
    /// Files (also .gz), folders with a subfolder for each class, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The file for the classifier; an earlier classifier is replaced
    #[arg(long, short, value_name = "MODEL")]
    out: PathBuf,
    /// Take the settings of `mine` from a TOML file; flags win
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    options: TrainOptions,
}

#[derive(clap::Args)]
pub struct Test {
    /// Print the scores as JSON
    #[arg(long)]
    json: bool,
    /// Draw the confusion matrix in this file
    #[arg(long, value_name = "FILE.svg")]
    figure: Option<PathBuf>,
    #[command(flatten)]
    apply: Apply,
}

#[derive(clap::Args)]
pub struct Apply {
    /// A file that `classify train` or `transfer` wrote
    model: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    passages: PassageOptions,
}

pub fn run(arguments: Arguments) -> Result<()> {
    match arguments {
        Arguments::Train(arguments) => train(*arguments),
        Arguments::Test(arguments) => test(arguments),
        Arguments::Predict {
            apply:
                Apply {
                    model,
                    source,
                    passages,
                },
            output,
        } => output.run(&source, Some(&model), |out, control| {
            classify::predict(
                &model,
                &source.inputs,
                &source.options,
                &passages,
                out,
                control,
            )
        }),
    }
}

fn train(arguments: Train) -> Result<()> {
    let (out, mut options) = (&arguments.out, arguments.options);
    if let Some(path) = &arguments.config {
        options.mining = options.mining.or_config(path)?;
    }
    let training =
        crate::follow(|control| classify::train(&arguments.inputs, out, &options, control))?;
    let (unit, heading) = match training.method {
        Method::TopicsSvm => ("topics", "topics that speak for it"),
        Method::SentenceCnn => ("filters", "words that speak for it"),
        _ => ("features", "words that speak for it"),
    };
    let mut text = scores::classes(&training.classes, "texts", heading, unit == "topics");
    if let Some((validation, folds)) = training.validation.as_ref().zip(options.folds) {
        text += &format!("\nCross-validation in {folds} folds\n\n");
        text += &scores::evaluation(validation);
    }
    scores::print(&text)?;
    let choice = training.tuned.map_or(String::new(), |tuned| {
        let (c, percent) = (tuned.c, 100.0 * tuned.accuracy);
        format!("C = {c} did best in {TUNING_FOLDS} folds, with {percent:.1}% right. ")
    });
    say(&format!(
        "\n{choice}Saved {} classes on {} {unit} as {}",
        training.classes.len(),
        training.features,
        out.display()
    ));
    Ok(())
}

fn test(
    Test {
        json,
        figure,
        apply,
    }: Test,
) -> Result<()> {
    // The extension is checked so that a typing error cannot overwrite an input or a classifier.
    let is_svg = |path: &PathBuf| {
        path.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("svg"))
    };
    if !figure.as_ref().is_none_or(is_svg) {
        let message = "--figure draws SVG; give a name that ends in .svg";
        return Err(Error::Usage(message.into()));
    }
    let Apply {
        model,
        source,
        passages,
    } = apply;
    let evaluation = source.run(|_, control| {
        classify::test(&model, &source.inputs, &source.options, &passages, control)
    })?;
    let drawn = (figure.as_deref()).map_or(Ok(()), |path| evaluation.write_figure(path));
    let printed = scores::print(&match json {
        true => format!("{}\n", evaluation.to_json()),
        false => scores::evaluation(&evaluation),
    });
    drawn.and(printed)?;
    match figure {
        Some(path) => say(&format!("\nThe matrix is drawn in {}", path.display())),
        None if !json => say("\nTo draw the matrix, add --figure FILE.svg"),
        None => {}
    }
    Ok(())
}

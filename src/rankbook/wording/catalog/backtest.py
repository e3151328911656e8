from rankbook.wording.messages import N_, Message

MESSAGES: dict[str, Message] = {
    "no_games": N_("There is no rated game to predict. A backtest needs games that were played out on the board."),
    "no_training": N_(
        "A backtest predicts the last fifth of the games from those of earlier dates, and here there are none: "
        "the first four fifths all fall on one day. Give the games their dates, or use a longer history."
    ),
    "later_figures": N_(
        "Some starting figures of {names} were left out, since they date from after games that they would predict."
    ),
    "incomplete": N_("The {rules} rules cannot rate all these games, so their figures understate them."),
    "summary": N_("{tested} of {games} games tested, from {first}. Lower log-loss is better; a coin scores 0.6931."),
    "unsettled_day": N_("a day that --dates would settle"),
    "progress": N_("Predicting"),
    "plot_title": N_("Calibration"),
    "plot_expected": N_("White's expected score"),
    "plot_actual": N_("White's actual score"),
    "plot_legend": N_("{rules}: log-loss {log_loss:.4f}"),
    "plot_point": N_("{rules}: {games} games, expected {expected:.3f}, scored {actual:.3f}"),
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/report"
	"github.com/piaget/piaget/rule"
)

// A learning is what learn and run share: the learner's flags, its start and its end.
type learning struct {
	*console
	output, from string
	transfer     bool
	journal      bool
	noise        float64
	options      piaget.Options
	base         *piaget.Model // loaded from --from
	introduced   int           // lines printed before the model
}

func (l *learning) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&l.output, "output", "o", "", "save the model as `MODEL`, and its steps as MODEL.steps, replacing any model that is there")
	flags.StringVar(&l.from, "from", "", "go on learning from `MODEL`")
	flags.BoolVar(&l.transfer, "transfer", false, "take --from as a model of another system: keep its structure, and learn its probabilities anew")
	flags.StringVar((*string)(&l.options.Setting), "setting", "", "the `NAME` of the learner's setting: default, or paper for the method as published")
	flags.Float64Var(&l.noise, "noise", 0, "the share `P` of results that are recorded wrongly, from 0 to below 0.5 (default: estimated)")
	flags.IntVar(&l.options.MaxHidden, "max-hidden", 0, "suppose at most `N` hidden elements (default 256, or 4 with --setting paper)")
	flags.IntVar(&l.options.Memory, "memory", 0, "remember at most `N` steps (default 262144; fewer past 32 columns, more for a large machine)")
	flags.Uint64Var(&l.options.Seed, "seed", 0, "seed the random choices with `N`; the same seed gives the same result")
	flags.BoolVar(&l.journal, "journal", false, "list each change to the rules, with the step that caused it")
}

// prepare reads the flags, checks that -o replaces none of the files to keep, and loads --from.
func (l *learning) prepare(cmd *cobra.Command, keep ...string) (err error) {
	flags := cmd.Flags()
	if l.transfer && !flags.Changed("from") {
		return errors.New("--transfer needs a model to start from; add --from MODEL")
	}
	if flags.Changed("setting") {
		if err := l.options.Setting.Validate(); err != nil {
			return err
		}
	}
	if flags.Changed("noise") {
		l.options.Noise = &l.noise
	}
	if l.options.MaxHidden < 0 {
		return errors.New("--max-hidden must be 0 or more")
	} else if l.options.MaxHidden == 0 && flags.Changed("max-hidden") {
		l.options.MaxHidden = -1 // to the library, 0 is the default
	}
	if l.journal {
		title := "Journal\n"
		l.options.Journal = func(change piaget.Change) {
			l.print(fmt.Sprintf("%s  %s\n", title, change))
			title = ""
		}
	}
	if err := checkModelTarget(l.output, keep...); err != nil {
		return err
	}
	if flags.Changed("from") {
		l.base, err = piaget.Load(l.from)
	}
	return err
}

// continues reports whether --from is a model of the same system, whose columns therefore hold.
func (l *learning) continues() bool { return l.base != nil && !l.transfer }

// newLearner starts afresh with the layout, goes on from --from, or transfers that to the layout.
func (l *learning) newLearner(ctx context.Context, layout piaget.Layout) (*piaget.Learner, error) {
	switch {
	case l.base == nil:
		return piaget.NewLearner(layout, l.options)
	case l.continues():
		return l.base.Learner(l.options)
	}
	if err := l.introduceTransfer(layout); err != nil {
		return nil, err
	}
	return l.base.Transfer(ctx, layout, l.options)
}

// introduceTransfer says what becomes of the rules in --from, in a system with the layout.
func (l *learning) introduceTransfer(layout piaget.Layout) error {
	if l.base.Steps() == 0 {
		return fmt.Errorf("%s holds no rules to transfer; a plan is transferred by `piaget run WORLD --agent gist`", l.from)
	}
	if l.base.Gist() != nil {
		l.say("note: the rules in %s are transferred, and its plan is not", l.from)
	}
	l.introduce(report.Transfer(l.base.Layout(), layout))
	return nil
}

// mostLines is the room for all that learning prints, apart from the journal.
const mostLines = 80

// introduce prints a section that comes before the model, and takes of its room.
func (l *learning) introduce(section string) {
	l.print(section + "\n")
	l.introduced += strings.Count(section, "\n") + 1
}

// conclude saves the model before it prints it, since printing can block or fail.
func (l *learning) conclude(model *piaget.Model, learner *piaget.Learner, final ...piaget.Score) error {
	if l.continues() {
		model = model.WithGist(l.base.Gist()).Inheriting(l.base)
	}
	if l.continues() && l.base.Policy() != nil && model.Policy() == nil {
		l.say("note: the policy in %s no longer fits, and is not kept; `piaget run WORLD --from MODEL -o MODEL` makes a new one", l.from)
	}
	if l.output != "" {
		if err := model.Save(l.output); err != nil {
			return err
		}
	}
	if l.journal {
		l.print("\n")
	}
	l.print(l.summary(model, learner, final))
	if l.output == "" {
		l.say("nothing was saved; add -o MODEL to keep the model")
	} else {
		l.say("saved %s (steps learned from: %d)", l.output, model.Steps())
	}
	return nil
}

// summary has the learner's verdict and scores, unless the final model has scores of its own.
func (l *learning) summary(model *piaget.Model, learner *piaget.Learner, final []piaget.Score) string {
	explanation, scores := model.Explain(), "\n"+report.FinalScores(final)
	if t := model.Tested(); t != nil && t.Reason == rule.LeakingReset { // the rules would only mislead
		return t.String()
	}
	if len(final) == 0 {
		scores = "\n" + report.Scores(learner.Scores())
		explanation.Verdict = new(learner.Verdict())
	}
	return explanation.Summary(mostLines-l.introduced-strings.Count(scores, "\n")) + scores
}

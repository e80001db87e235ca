package cli

import (
	"errors"
	"fmt"
	"io"
	"math"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
	"github.com/piaget/piaget/report"
)

func learnCommand(c *console) *cobra.Command {
	l := &logLearning{learning: learning{console: c}}
	cmd := &cobra.Command{
		Use:   "learn LOG...",
		Short: "Learn rules and hidden state from logs",
		Long: `Learn rules and hidden state from logs: CSV, TSV, JSON Lines, Parquet or Abbadingo traces,
perhaps under gzip or zstd. A LOG of - is standard input.

Each row is one step: its inputs, and the outputs that followed. Unless flags say otherwise,
"action" or "input" is the input; "episode", "session", "trace" or "case" groups the rows;
"time", "timestamp", "date", "datetime" or "step" is the clock, as is otherwise a column of
dates and times; all else is an output.

In at most 80 lines it prints how it read the columns, how much is explained and what would
help, the most telling rules, and a score on steps that it had not yet learned from.
"piaget show" has all the rules. Ctrl-C stops reading and keeps what was learned.`,
		Example: `  piaget learn door.csv -o door.json
  piaget learn monday.csv tuesday.csv --inputs command --ignore 'debug_*'
  piaget learn today.csv --from door.json -o door.json
  piaget learn gate.csv --from door.json --transfer -o gate.json`,
		Args: arguments(1, math.MaxInt),
		RunE: l.run,
	}
	l.addFlags(cmd)
	c.addNotationFlags(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&l.columns.Inputs, "inputs", nil, "the `COLUMNS` that are actions or other givens: names or globs, with commas")
	flags.StringSliceVar(&l.columns.Outputs, "outputs", nil, "the `COLUMNS` to predict (default: all the rest)")
	flags.StringSliceVar(&l.columns.Ignore, "ignore", nil, "the `COLUMNS` to leave out")
	flags.StringSliceVar(&l.columns.Discrete, "discrete", nil, "the `COLUMNS` whose numbers are codes, and never measurements")
	flags.StringVar(&l.columns.Episode, "episode", "", "the `COLUMN` that groups rows into episodes")
	flags.StringVar(&l.columns.Time, "time", "", "the `COLUMN` that holds the clock")
	flags.BoolVar(&l.columns.SeenBefore, "seen-before", false, "a row's sensors were read before its action")
	return cmd
}

// A logLearning is one use of learn.
type logLearning struct {
	learning
	interrupt
	columns logfile.Options
	steps   atomic.Int64

	// These are set when the first log is opened.
	layout  piaget.Layout
	learner *piaget.Learner
}

func (l *logLearning) run(cmd *cobra.Command, paths []string) error {
	if err := checkLogs(paths); err != nil {
		return err
	}
	if err := l.prepare(cmd, paths...); err != nil {
		return err
	}
	if err := l.checkBase(); err != nil {
		return err
	}
	l.interrupt = l.catchInterrupt()
	stopProgress := l.showSteps("learning", &l.steps)
	defer stopProgress()
	for _, path := range paths {
		// An interrupt also ends the program that feeds a pipe, perhaps in the middle of a row.
		if err := l.read(path); l.happened() {
			break
		} else if err != nil {
			return err
		}
	}
	if l.steps.Load() == 0 {
		return errors.New("no step was read before the interrupt, so nothing was saved")
	}
	model := l.learner.Model(l.thinking)
	stopProgress()
	return l.conclude(model, l.learner)
}

// read gives the learner the steps of one log.
func (l *logLearning) read(path string) error {
	file, name, err := openLog(path)
	if err != nil {
		return err
	}
	defer file.Close()
	log, err := l.open(logfile.Until(l.stepping, file), name)
	if err != nil {
		return err
	}
	log.Expect(l.learner.Symbols)
	log.SurveyLate(l.learner.Symbols)
	defer l.relayNotes(log)()
	defer l.learner.EndEpisodes()
	for {
		step, err := log.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		l.steps.Add(1)
		if err := l.learner.Observe(l.thinking, step); err != nil {
			return fmt.Errorf("%s:%d: %w", name, step.Line, err)
		}
	}
}

// open starts on a log. A model that goes on, or else the first log, sets the columns for all.
func (l *logLearning) open(source io.Reader, name string) (log *logfile.Reader, err error) {
	if l.learner != nil {
		return logfile.OpenAs(source, name, l.notation.Amend(l.learner.Layout()))
	}
	if !l.continues() {
		log, err = logfile.Open(source, name, l.withNotation(l.columns))
	} else if log, err = logfile.OpenAs(source, name, l.notation.Amend(l.base.Layout())); err == nil {
		err = log.Check(l.columns)
	}
	if err != nil {
		return nil, err
	}
	if l.layout = log.Layout(); l.continues() {
		l.layout = l.base.Layout() // this log may lack the episode column that the next one has
	}
	l.introduce(report.Columns(log.Columns()))
	l.learner, err = l.newLearner(l.thinking, l.layout)
	return log, err
}

// relayNotes says a log's notes so far, and returns a function that says those added since.
func (c *console) relayNotes(log *logfile.Reader) (rest func()) {
	said := 0
	rest = func() {
		for _, note := range log.Notes()[said:] {
			c.say("note: %s", note)
			said++
		}
	}
	rest()
	return rest
}

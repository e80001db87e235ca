package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/logfile"
	"github.com/piaget/piaget/report"
)

func learnCommand(c *console) *cobra.Command {
	l := &logLearning{learning: learning{console: c}}
	cmd := &cobra.Command{
		Use:   "learn LOG...",
		Short: "Learn rules and hidden state from logs",
		Long: `Learn rules and hidden state from logs: CSV, TSV, Excel, JSON Lines, Parquet, XES, traces
or plain text, perhaps under gzip, zstd or zip. A LOG of - is standard input.

Each row is one step: its inputs, and the outputs that followed. Unless flags say otherwise,
"action" or "input" is the input; "episode", "session", "trace" or "case" groups the rows;
"time", "timestamp", "date", "datetime" or "step" is the clock, as is otherwise a column of
dates and times; all else is an output. An export with a row or a file for each tag, or
with values that are written only on change, is first made such a table: "piaget read" shows it.

In at most 80 lines it prints how it read the columns, how much is explained and what would
help, the most telling rules, and a score on steps that it had not yet learned from.
"piaget show" has all the rules. Ctrl-C stops reading and keeps what was learned.`,
		Example: `  piaget learn door.csv -o door.json
  piaget learn monday.csv tuesday.csv --inputs command --ignore 'debug_*'
  piaget learn plant.csv --until 2026-02-28 --except 2026-02-10..2026-02-12 -o plant.json
  piaget learn today.csv --from door.json -o door.json
  piaget learn gate.csv --from door.json --transfer -o gate.json`,
		Args: arguments(1, math.MaxInt),
		RunE: l.run,
	}
	l.addFlags(cmd)
	c.addNotationFlags(cmd)
	c.addPeriodFlags(cmd)
	addColumnFlags(cmd, &l.columns)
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
	var known *piaget.Layout
	if l.continues() {
		known = new(l.base.Layout())
	}
	err := l.eachLog(l.groupLogs(paths, l.columns, known), func(source logFiles) error {
		return cmp.Or(l.read(source), l.stepping.Err())
	})
	// An interrupt also ends the program that feeds a pipe, perhaps in the middle of a row.
	if err != nil && !l.happened() {
		return err
	}
	if l.steps.Load() == 0 {
		return errors.New("no step was read before the interrupt, so nothing was saved")
	}
	model := l.learner.Model(l.thinking)
	stopProgress()
	return l.conclude(model, l.learner)
}

// mostReadAhead is the number of steps that are still learned after an interrupt: enough for the first rows of a log,
// which wait to be surveyed, and not for all of an export that was packed into memory.
const mostReadAhead = 10_000

// read gives the learner the steps of one log.
func (l *logLearning) read(source logFiles) error {
	source.wrap(func(file io.Reader) io.Reader { return logfile.Until(l.stepping, file) })
	log, err := l.open(source.files)
	if err != nil {
		return err
	}
	log.Expect(l.learner.Symbols)
	log.SurveyLate(l.learner.Symbols)
	defer l.relayNotes(log)()
	defer l.learner.EndEpisodes()
	late, name := 0, log.Name()
	next := func(step *piaget.Step) error {
		late += numeric.Count(l.stepping.Err() != nil)
		if late > mostReadAhead {
			return io.EOF
		}
		return log.ReadInto(step)
	}
	batch := par.Rows(len(log.Layout().Columns()))
	if source.live {
		batch = 0
	}
	err = par.Pipe(batch, next, func(step *piaget.Step) error {
		l.steps.Add(1)
		if err := l.learner.Observe(l.thinking, *step); err != nil {
			return fmt.Errorf("%s:%d: %w", name, step.Line, err)
		}
		return nil
	})
	if err == io.EOF {
		return nil
	}
	return err
}

// open starts on a log. A model that goes on, or else the first log, sets the columns for all.
func (l *logLearning) open(files []logfile.File) (log *logfile.Reader, err error) {
	if l.learner != nil {
		return l.joinAs(files, l.learner.Layout())
	}
	if !l.continues() {
		log, err = l.join(files, l.columns)
	} else if log, err = l.joinAs(files, l.base.Layout()); err == nil {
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

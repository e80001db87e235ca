package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/internal/par"
	"github.com/piaget/piaget/logfile"
	"github.com/piaget/piaget/report"
)

var checkFormats = []string{"text", "jsonl", "html"}

func checkCommand(c *console) *cobra.Command {
	k := &checking{console: c}
	cmd := &cobra.Command{
		Use:   "check MODEL LOG...",
		Short: "Report where a log departs from a model",
		Long: `Report where a log departs from a model: wrong values, unknown events, broken invariants and
episodes that end too soon. Findings close together are one incident, the likeliest culprit first.

A LOG of - is standard input, whose incidents are reported as they happen. An episode is over at
its end marker, after --idle rows of other episodes, or at the end of the log. The model is not
changed. Of several logs, each incident names its own. The exit code is 1 if there is an incident.`,
		Example: `  piaget check door.json today.csv
  piaget check door.json today.csv --format html > today.html
  piaget check plant.json plant.csv --since 2026-03-01 --mute 'flow_*'
  tail -n +1 -f live.csv | piaget check door.json - --format jsonl`,
		Args: arguments(2, math.MaxInt),
		RunE: func(_ *cobra.Command, args []string) error { return k.run(args[0], args[1:]) },
	}
	k.addFlags(cmd)
	cmd.Flags().StringVar(&k.format, "format", "text", "the `FORMAT`: text, jsonl, or html for one page with a timeline")
	cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(checkFormats, cobra.ShellCompDirectiveNoFileComp))
	addConformance(cmd, c)
	return cmd
}

// A checking is one use of check.
type checking struct {
	*console
	format  string
	options piaget.CheckOptions
	take    func([]piaget.Incident)
	audit   *report.Audit // for a page, or nil

	several             bool   // logs are given, so incidents name theirs
	name                string // of the log being read
	live                bool
	held                []piaget.Incident // of a file, to be written in the order of their lines
	rows                atomic.Int64
	incidents, withheld int
}

// addFlags adds those that bear on what is found.
func (k *checking) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Float64Var(&k.options.Sensitivity, "sensitivity", 1, "tolerate `N` false alarms in 10,000 normal rows")
	flags.IntVar(&k.options.Idle, "idle", piaget.DefaultIdle, "end an episode after so many `ROWS` of others")
	flags.StringSliceVar(&k.options.Mute, "mute", nil, "the `COLUMNS` to pass over, such as a broken sensor's: names or globs, with commas")
	k.addPeriodFlags(cmd)
	k.addNotationFlags(cmd)
}

// prepare reads the flags, and loads the model.
func (k *checking) prepare(modelPath string, logPaths []string) (*piaget.Model, error) {
	if k.options.Sensitivity == 0 || k.options.Idle == 0 { // which the library takes for its defaults
		return nil, errors.New("--sensitivity and --idle must be above 0")
	}
	model, err := loadRules(modelPath, piaget.LoadRules)
	return model, cmp.Or(err, checkLogs(logPaths))
}

func (k *checking) run(modelPath string, logPaths []string) error {
	if !slices.Contains(checkFormats, k.format) {
		return fmt.Errorf("unknown format %q; use text, jsonl or html", k.format)
	}
	model, err := k.prepare(modelPath, logPaths)
	if err != nil {
		return err
	}
	checker, err := model.Checker(k.options)
	if err != nil {
		return err
	}
	for _, caveat := range checker.Caveats() {
		k.say("note: %s; a higher --sensitivity changes that", caveat)
	}
	groups := k.groupLogs(logPaths, logfile.Options{}, new(model.Layout()))
	if k.several = len(groups) > 1; k.format == "html" {
		k.audit = report.NewAudit(model, k.options)
	}
	k.take = k.write
	err = k.eachLog(groups, func(source logFiles) error { return k.checkLog(model, source) })
	if k.audit != nil && (err == nil || k.audit.Rows() > 0) {
		if err != nil {
			k.audit.Stop(err)
		}
		k.incidents, k.withheld = k.audit.Incidents(), k.audit.Withheld()
		err = cmp.Or(err, k.writePage(k.audit.Page(filepath.Base(modelPath))))
	}
	if err != nil {
		return err
	}
	if k.withheld > 0 {
		k.say("note: incidents that are like accepted ones, and so not reported: %d", k.withheld)
	}
	k.say("incidents: %d (rows checked: %d)", k.incidents, k.checked())
	if k.incidents > 0 {
		return errFound
	}
	return nil
}

// checked returns the number of rows so far.
func (k *checking) checked() int {
	if k.audit != nil {
		return k.audit.Rows()
	}
	return int(k.rows.Load())
}

// checkLog checks one log, as if there were no other.
func (k *checking) checkLog(model *piaget.Model, source logFiles) error {
	checker, err := model.Checker(k.options)
	if err != nil {
		return err
	}
	k.live, k.held = source.live, nil
	if k.live {
		source.wrap(func(file io.Reader) io.Reader {
			return &patientReader{Reader: file, waited: func() { k.report(checker.Pending()) }}
		})
	}
	if !k.live || k.audit != nil { // a live log's incidents show how it stands, and it may never end
		defer k.showProgress(func() string { return fmt.Sprintf("checking: %d rows", k.checked()) })()
	}
	log, err := k.joinAs(source.files, model.Layout())
	if err != nil {
		return err
	}
	k.name = log.Name()
	log.Expect(model.Symbols)
	if k.audit != nil {
		defer k.relayNotes(log)()
		if !k.several && len(source.files) == 1 {
			return k.audit.Read(log, filepath.Base(k.name))
		}
		return k.audit.Read(log, k.name)
	}
	return k.read(log, checker)
}

// read checks a log. What was found before a bad row is still reported.
func (k *checking) read(log *logfile.Reader, checker *piaget.Checker) error {
	log.RequireValues()
	relay := k.relayNotes(log)
	defer relay()
	defer func() {
		slices.SortStableFunc(k.held, func(a, b piaget.Incident) int { return a.FirstLine - b.FirstLine })
		k.take(k.held)
	}()
	// A file is read while its earlier rows are checked. A live log's next row may be long in coming.
	batch := par.Rows(len(log.Layout().Columns()))
	if k.live {
		batch = 0
	}
	err := par.Pipe(batch, log.ReadInto, func(step *piaget.Step) error {
		over, err := checker.Check(*step)
		if err != nil {
			return err
		}
		k.report(over)
		if step.Line > 0 {
			k.rows.Add(1)
		}
		if k.live {
			relay()
		}
		return nil
	})
	if err != io.EOF {
		k.report(checker.Pending())
		return err
	}
	k.report(checker.Abandon(log.LeftOut))
	k.report(checker.End())
	k.withheld += checker.Withheld()
	return nil
}

func (k *checking) report(incidents []piaget.Incident) {
	if k.live {
		k.take(incidents)
	} else {
		k.held = append(k.held, incidents...)
	}
}

func (k *checking) write(incidents []piaget.Incident) {
	if len(incidents) == 0 {
		return
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, incident := range incidents {
		if !incident.Again {
			k.incidents++
		}
		if k.several {
			incident.File = k.name
		}
		if k.format == "jsonl" {
			encoder.Encode(incident)
		} else {
			text.WriteString(incident.String())
		}
	}
	k.print(text.String())
}

// longestWait is how long a live log may keep an incident from being reported.
const longestWait = 500 * time.Millisecond

// A patientReader calls back each time that its waits for input add up to longestWait.
type patientReader struct {
	io.Reader
	waited func()
	spent  time.Duration
}

func (r *patientReader) Read(p []byte) (n int, err error) {
	done, start := make(chan struct{}), time.Now()
	go func() {
		n, err = r.Reader.Read(p)
		close(done)
	}()
	select {
	case <-done:
		r.spent += time.Since(start)
	case <-time.After(longestWait - r.spent):
		r.spent = 0
		r.waited()
		<-done
	}
	return n, err
}

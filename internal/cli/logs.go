package cli

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

// addColumnFlags adds the flags that say how a log is read.
func addColumnFlags(cmd *cobra.Command, o *logfile.Options) {
	flags := cmd.Flags()
	flags.StringSliceVar(&o.Inputs, "inputs", nil, "the `COLUMNS` that are actions or other givens: names or globs, with commas")
	flags.StringSliceVar(&o.Outputs, "outputs", nil, "the `COLUMNS` to predict (default: all the rest)")
	flags.StringSliceVar(&o.Ignore, "ignore", nil, "the `COLUMNS` to leave out")
	flags.StringSliceVar(&o.Discrete, "discrete", nil, "the `COLUMNS` whose numbers are codes, and never measurements")
	flags.StringVar(&o.Episode, "episode", "", "the `COLUMN` that groups rows into episodes")
	flags.StringVar(&o.EpisodePattern, "episode-pattern", "", "the `REGEXP` that finds the episode in each line of a text log")
	flags.StringVar(&o.Time, "time", "", "the `COLUMN` that holds the clock")
	flags.StringVar(&o.Tag, "tag", "", "the `COLUMN` that says what a row's value is of, in a log with a row for each tag")
	flags.StringVar(&o.Value, "value", "", "the `COLUMN` that holds that value")
	flags.StringSliceVar(&o.Hold, "hold", nil, "the `COLUMNS` in which an empty cell means no change")
	flags.StringSliceVar(&o.NoHold, "no-hold", nil, "the `COLUMNS` in which an empty cell means no value")
	flags.BoolVar(&o.Text, "text", false, "read the log as plain text, even if it looks like a table")
	flags.BoolVar(&o.SeenBefore, "seen-before", false, "a row's sensors were read before its action")
}

// logFiles are the open files of one log: one, or one for each tag.
type logFiles struct {
	files []logfile.File
	// live says that reading may have to wait for the writer.
	live bool
}

// wrap puts something between each file and its reader.
func (l logFiles) wrap(with func(io.Reader) io.Reader) {
	for i := range l.files {
		l.files[i].Reader = with(l.files[i].Reader)
	}
}

// groupLogs returns the paths of each log. The layout is a model's, or nil.
func (c *console) groupLogs(paths []string, options logfile.Options, layout *piaget.Layout) [][]string {
	if layout != nil {
		layout = new(c.notation.Amend(*layout))
	}
	if !slices.Contains(paths, standardInput) && logfile.Joinable(paths, c.withNotation(options), layout) {
		return [][]string{paths}
	}
	return slices.Collect(slices.Chunk(paths, 1))
}

// withLog opens the files of one log for as long as a function needs them.
func withLog(paths []string, use func(logFiles) error) error {
	var log logFiles
	for _, path := range paths {
		file, name, err := openLog(path)
		if err != nil {
			return err
		}
		defer file.Close()
		log.files, log.live = append(log.files, logfile.File{Name: name, Reader: file}), isLive(file)
	}
	return use(log)
}

// eachLog reads some logs in turn. It passes over one that has no row in the period, unless none has.
func (c *console) eachLog(groups [][]string, use func(logFiles) error) error {
	passed := 0
	for _, paths := range groups {
		switch err := withLog(paths, use); {
		case errors.Is(err, logfile.ErrNoRowInPeriod) && passed < len(groups)-1:
			passed++
			c.say("note: %v", err)
		case err != nil:
			return err
		}
	}
	return nil
}

// join opens a log whose layout is to be worked out, as the flags say.
func (c *console) join(files []logfile.File, options logfile.Options) (*logfile.Reader, error) {
	options.Period, options.Except = c.periods.Period, c.periods.Except
	return logfile.Join(files, c.withNotation(options))
}

// joinAs opens a log whose layout is known, as the flags say.
func (c *console) joinAs(files []logfile.File, layout piaget.Layout) (*logfile.Reader, error) {
	return c.periods.JoinAs(files, c.notation.Amend(layout))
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

// flushing returns a wrapper that flushes some rows before each read, so that a live log is answered row by row.
func (c *console) flushing(rows *csv.Writer) func(io.Reader) io.Reader {
	return func(file io.Reader) io.Reader { return flushingReader{file, func() { rows.Flush(); c.out.Flush() }} }
}

type flushingReader struct {
	io.Reader
	flush func()
}

func (r flushingReader) Read(p []byte) (int, error) {
	r.flush()
	return r.Reader.Read(p)
}

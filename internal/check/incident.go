package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/phrase"
	"github.com/piaget/piaget/rule"
)

// A Finding is one cell of a log that is not as a model expects.
type Finding struct {
	Line int `json:"line"`
	// Time is that of the line, if the log has a clock.
	Time     experience.Time `json:"time,omitzero"`
	Column   string          `json:"column"`
	Expected string          `json:"expected"`
	Seen     string          `json:"seen"`
	// Text is the line itself, if the log is plain text.
	Text string `json:"text,omitempty"`
	// Rule is the rule or invariant that broke.
	Rule string `json:"rule"`
	// Reads lists the other columns and the hidden elements that it goes by.
	Reads []string `json:"-"`
	// Weight says how surely this is the fault and not an effect of it: roughly the bits of surprise.
	Weight float64 `json:"weight"`

	departure
	// sequence names the one of which it is a misstep, if any.
	sequence string
	// counted says that it rests on counts over the whole episode, which any earlier fault in its column upsets.
	counted bool
	// sources are the columns in which a fault may have led to it, unless it is too sudden for that.
	sources []string
	sudden  bool
	// awaited says that it may follow long after a reading's jump: it is the jump back, or a control that is misled.
	awaited bool
	// averaged says that it rests on a running mean, and so on earlier rows too.
	averaged bool
	// since, if not 0, is the earlier line at which that mean set out.
	since     int
	sinceTime experience.Time
	// weak says that it shows only that a fault goes on, and missing that it is one of missing data.
	weak, missing bool
}

func (f Finding) sameRule(other Finding) bool {
	return f.Column == other.Column && f.Rule == other.Rule
}

// String returns the finding as one line, without its rule.
func (f Finding) String() string {
	return fmt.Sprintf("%s, %s: expected %s, saw %s", phrase.Lines(f.Line, f.Line, f.Time.Words()), phrase.Quote(f.Column), phrase.Printable(f.Expected), phrase.Printable(f.Seen))
}

// An Incident is findings in one episode that have one cause. Several may be under way at once.
type Incident struct {
	// Number counts a checker's incidents from 1, in the order in which they began.
	Number int `json:"-"`
	// File is for a caller that checks several logs to fill in.
	File      string `json:"file,omitempty"`
	Episode   string `json:"episode"`
	FirstLine int    `json:"first_line"`
	LastLine  int    `json:"last_line"`
	// Start and End are the times of its earliest and latest findings, if the log has a clock.
	Start experience.Time `json:"start,omitzero"`
	End   experience.Time `json:"end,omitzero"`
	// Summary says what happened in plain words, as in "level was falling 10% faster than usual".
	Summary string `json:"summary"`
	// Columns are all that have findings, the likeliest culprit first.
	Columns []string `json:"columns"`
	// Findings holds the likeliest culprit first.
	Findings []Finding `json:"findings"`
	// More is the number of findings left out of a long incident. They are like some that it has.
	More int `json:"more,omitempty"`
	// Open says that the incident was reported early. If it grows it is reported Again, in full.
	Open  bool `json:"open,omitempty"`
	Again bool `json:"again,omitempty"`

	symptoms []rule.Symptom // the culprit's first
	rows     int            // of its episode, from its first finding to its last
	ongoing  bool           // it had lasted, and was not over at the latest row
}

// reach widens the incident to a finding's line and time.
func (i *Incident) reach(f Finding) {
	if f.since > 0 && f.since < i.FirstLine && len(i.Findings) == 0 {
		i.FirstLine, i.Start = f.since, f.sinceTime
	}
	i.FirstLine, i.LastLine = min(i.FirstLine, f.Line), max(i.LastLine, f.Line)
	if !i.Start.Known() || f.Time.Since(i.Start) < 0 { // a log may have its newest row first
		i.Start = f.Time
	}
	if !i.End.Known() || f.Time.Since(i.End) > 0 {
		i.End = f.Time
	}
}

// Leading returns the first finding of each column, and of the first few rules that broke.
func (i Incident) Leading() (leading []Finding) {
	const few = 5
	for _, f := range i.Findings {
		newColumn := !slices.ContainsFunc(leading, func(other Finding) bool { return other.Column == f.Column })
		if newColumn || len(leading) < few && !f.weak && !slices.ContainsFunc(leading, f.sameRule) {
			leading = append(leading, f)
		}
	}
	return leading
}

// String returns a heading, and then each rule that broke with its first finding.
func (i Incident) String() string {
	var text strings.Builder
	text.WriteString("L" + phrase.Lines(i.FirstLine, i.LastLine, i.Start.WordsUntil(i.End))[1:])
	if i.Episode != "" {
		text.WriteString(" of episode " + phrase.Quote(i.Episode))
	}
	if i.File != "" {
		text.WriteString(" in " + phrase.Printable(i.File))
	}
	if i.Open {
		text.WriteString(", so far")
	}
	text.WriteString(": " + i.Summary + "\n")
	shown := i.Leading()
	for n, f := range shown {
		if f.Text != "" && (n == 0 || f.Line != shown[n-1].Line) {
			fmt.Fprintf(&text, "  > %s\n", phrase.Printable(f.Text))
		}
		fmt.Fprintf(&text, "  %s\n    %s\n", f, f.Rule)
	}
	if more := len(i.Findings) + i.More - len(shown); more > 0 {
		fmt.Fprintf(&text, "  and %s\n", phrase.Plural(more, "more finding"))
	}
	return text.String()
}

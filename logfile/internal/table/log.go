package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/cell"
)

// A Log is what holds for one log through all stages.
type Log struct {
	Name string
	// Known is the layout that the log is read by, or nil if that is being worked out.
	Known *experience.Layout
	// Live says that such a log may still be growing, so a stage waits for more than its first row only if it must.
	Live bool
	cell.Marks
	// Notation comes from the options or the known layout. Stages add what they work out.
	Notation experience.Notation
	// LeftOut holds the episodes whose latest row lay outside the periods that were chosen.
	LeftOut map[string]bool
	// Notes are for the user, and start as errors do.
	Notes []string
	said  []string // the formats of notes that are not repeated
}

// Verbatim reports whether the log is read by a layout that takes tables as they stand.
func (l *Log) Verbatim() bool { return l.Known != nil && l.Known.Shape.Verbatim }

// A Placed error starts with the log's name.
type Placed struct{ error }

func (p Placed) Unwrap() error { return p.error }

// Errorf returns an error that starts with the log's name and the line, unless that is 0.
func (l *Log) Errorf(line int, format string, args ...any) error {
	place := l.Name
	if line > 0 {
		place += ":" + strconv.Itoa(line)
	}
	return Placed{fmt.Errorf("%s: %w", place, fmt.Errorf(format, args...))}
}

// Notef makes a note.
func (l *Log) Notef(line int, format string, args ...any) {
	l.Notes = append(l.Notes, l.Errorf(line, format, args...).Error())
}

// NoteOncef makes only the first note of its kind.
func (l *Log) NoteOncef(line int, format string, args ...any) {
	if !slices.Contains(l.said, format) {
		l.said = append(l.said, format)
		l.Notef(line, format, args...)
	}
}

// Quote makes a user's text short and safe to print.
func Quote(s string) string {
	const most = 60
	if runes := []rune(s); len(runes) > most {
		s = string(runes[:most]) + "..."
	}
	return strconv.Quote(s)
}

// List quotes the first few of some names.
func List(names []string) string {
	const most = 12
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, Quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}

package logfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/clock"
	"github.com/piaget/piaget/logfile/internal/table"
)

// findClock is the stage that finds the episodes and the clock, and gives each row its time. It passes over
// the names that the options or the layout have and the header lacks, since a later stage may make those columns.
func (o Options) findClock(log *table.Log, source table.Source) (table.Source, error) {
	t := newInput(log, source)
	if log.Known != nil {
		return findKnownClock(t)
	}
	cs, _, _ := o.claimed(t)
	cs.pickKeys(&t.header)
	cs, claims, _ := o.assign(t, 0)
	rows, _, err := t.Head()
	if err != nil {
		return nil, err
	}
	head := cs.head(rows)
	if t.header.Time < 0 {
		var free []int
		for i, c := range cs {
			spare := c.Role == Output || c.Role == Ignored || c.Role == SetAside
			if spare && claims[i].strength <= byDefault && !c.Discrete && !slices.Contains(t.header.Symbols, c.Name) {
				free = append(free, i)
			}
		}
		t.header.Time = head.Find(&t.Marks, t.header.Names, free)
		if t.header.Time < 0 {
			t.header.Time = t.firstInFormat(free)
		}
	}
	if t.header.Time < 0 && o.TimeFormat != "" {
		return nil, t.Errorf(0, "no column is found for --time-format %s; check the format, and name the column with --time", table.Quote(o.TimeFormat))
	} else if t.header.Time < 0 {
		return t.withoutClock(), nil
	}
	parser := cs.newParser(t)
	if err := t.followFormat(parser); err != nil {
		return nil, err
	}
	t.settleOrder(parser, parser.ChooseOrder(head, t.header.Time))
	t.Notation.DayFirst = parser.DayFirst()
	t.Notation.TimeFormat = cmp.Or(t.Notation.TimeFormat, parser.YearFirst())
	return parser.Stamped(t.Buffer, t.header), nil
}

// findKnownClock has only the first row to go by. So for a log that lacks the model's clock it asks for
// a default name, a stamp, or an index of dates.
func findKnownClock(t *input) (table.Source, error) {
	cs := match(t.header, *t.Known)
	promised := -1
	if slices.Contains(t.header.Promised, t.Known.Time) {
		promised = cs.index(Time)
	}
	if promised >= 0 {
		cs[promised].Role = Ignored
	}
	cs.pickKeys(&t.header)
	first, _ := t.Peek(1)
	for i := 0; i < len(cs) && t.header.Time < 0 && len(first) > 0; i++ {
		isTime, isStamp := clock.Resembles(&t.Marks, cs[i].Name, first[0].Cells[i])
		if cs[i].Role == "" && isStamp || cs[i].Role == SetAside && isTime {
			t.header.Time = i
		}
	}
	if t.header.Time < 0 {
		t.header.Time = promised
	}
	if t.header.Time < 0 {
		return t.withoutClock(), nil
	}
	parser := cs.newParser(t)
	err := t.followFormat(parser)
	t.settleOrder(parser, parser.Expect(*t.Known, cs.head(t.firstRows()), t.header.Time))
	return parser.Stamped(t.Buffer, t.header), err
}

// settleOrder turns to the column's name if its dates leave a doubt, and failing that makes a note.
func (t *input) settleOrder(parser *clock.Parser, doubt string) {
	if doubt != "" && !parser.TakeOrderFrom(t.header.Names[t.header.Time]) {
		t.Notef(0, "the dates in column %s may have the day or the month first, and are read as %s; to settle it, give a --time-format such as '%%d/%%m/%%Y'",
			table.Quote(t.header.Names[t.header.Time]), doubt)
	}
}

// firstInFormat returns the first of some columns whose first cell has the user's format for dates, or -1.
func (t *input) firstInFormat(columns []int) int {
	matches, err := clock.Matcher(t.Notation.TimeFormat, &t.Marks)
	for _, i := range columns {
		if err == nil && strings.Contains(t.Notation.TimeFormat, "%") && matches(t.Ahead[0].Cells[i]) {
			return i
		}
	}
	return -1
}

// followFormat has a parser go by the user's format. A later log may be written in another.
func (t *input) followFormat(parser *clock.Parser) error {
	switch {
	case t.Notation.TimeFormat != "":
	case t.Verbatim() && t.Known.Period > 0:
		parser.KeepNumbers()
	case !parser.CountIn(t.header.Names[t.header.Time]):
		t.findSerialDays(parser)
	}
	format, column := t.Notation.TimeFormat, t.header.Time
	if format == "" {
		return nil
	}
	matches, err := clock.Matcher(format, &t.Marks)
	if err != nil {
		return t.Errorf(0, "%w", err)
	}
	odd := slices.IndexFunc(t.Ahead, func(r table.Row) bool { return cell.HasDigit(r.Cells[column]) && !matches(r.Cells[column]) })
	if odd < 0 {
		parser.Follow(format)
		return nil
	}
	r := t.Ahead[odd]
	misfit := t.Errorf(r.Line, "%s in column %s does not fit --time-format %s", table.Quote(r.Cells[column]), table.Quote(t.header.Names[column]), table.Quote(format))
	if t.Known == nil {
		return misfit
	}
	t.Notes = append(t.Notes, misfit.Error()+", so the times are read by their own spelling")
	return nil
}

// pickKeys enters in a header the episodes and the clock that options, a layout or default names give.
func (cs columns) pickKeys(h *table.Header) {
	cs.adopt(*h)
	cs.pick(Episode)
	cs.pick(Time)
	h.Episode, h.Time = cs.index(Episode), cs.index(Time)
}

func (cs columns) newParser(t *input) *clock.Parser {
	cs.settleClockCommas(t)
	return clock.NewParser(&t.Marks, t.Ahead, t.header.Time)
}

// findSerialDays has a spreadsheet's numbers for dates read as such, where the digits or the column's name show them.
func (t *input) findSerialDays(parser *clock.Parser) {
	rows, name := t.firstRows(), t.header.Names[t.header.Time]
	may, surely := parser.MayCountDays(rows, t.header.Time)
	switch key := table.Key(name); {
	case surely, may && strings.HasPrefix(key, "dat"):
		t.Notation.TimeFormat = "excel"
	case may && key != "step":
		t.Notef(0, "the numbers in column %s are read as seconds; if they are a spreadsheet's dates, give --time-format excel", table.Quote(name))
	}
}

// firstRows returns the head of the log, or as much of it as has come if the log is live.
func (t *input) firstRows() []table.Row {
	if !t.Live {
		t.Head() // any error comes again in its turn
	}
	return t.Ahead
}

// withoutClock returns the rows as they are, under the header as it now is.
func (t *input) withoutClock() table.Source {
	t.SetHeader(t.header)
	return t.Buffer
}

// head tells the episodes of some rows by the columns' roles.
func (cs columns) head(rows []table.Row) clock.Head {
	grouping := cs.index(Episode)
	return clock.Head{Rows: rows, Episode: func(r table.Row) (name string, last bool) {
		if grouping >= 0 {
			name = r.Cells[grouping]
		}
		for i := 0; i < len(cs) && !last; i++ {
			if cs[i].isFlag() {
				last, _ = cell.Flag(r.Cells[i])
			}
		}
		return name, last
	}}
}

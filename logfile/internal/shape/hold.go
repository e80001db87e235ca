package shape

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/piaget/piaget/logfile/internal/cell"
	"github.com/piaget/piaget/logfile/internal/table"
)

// mostHeld is the number of values, of all episodes, past which they are forgotten.
const mostHeld = 1 << 20

// A holder is a zero-order hold: it fills the empty cells of some columns with their latest values.
type holder struct {
	Wish
	log      *table.Log
	header   table.Header
	rows     table.Source
	columns  []*heldColumn
	outputs  []int // of the model, if there is one
	episodes map[string]*holding
	ahead    int  // rows that have been studied before their turn
	events   bool // each row is one, so what else it holds tells of that event alone
	cells    []string
}

// A heldColumn is one whose values may have to be held.
type heldColumn struct {
	writing
	index   int
	name    string
	seconds float64 // for which a value stands
	judged  int     // the number of rows at which that was worked out
	noted   bool
}

// A holding is what an episode has of each column: as far as it has been studied, and as far as it has been read.
type holding struct {
	studied, read []trace
	begun         bool
}

// Hold is the stage that fills in the columns which are written only when they change, or at a slower rate.
func (w Wish) Hold(log *table.Log, source table.Source) (table.Source, error) {
	header, rows := source.Header(), table.Buffered(source)
	if header.Time < 0 && !slices.ContainsFunc(header.Names, w.Held) && (log.Known == nil || log.Known.Shape.Held == nil) {
		return source, nil
	} else if log.Verbatim() && !header.Gathered {
		return source, nil
	}
	var head []table.Row
	if !log.Live {
		head, _, _ = rows.Head() // any error comes again in its turn
	}
	h := &holder{Wish: w, log: log, header: header, rows: rows, episodes: map[string]*holding{}, ahead: len(head)}
	for i, name := range header.Names {
		if log.Known != nil && table.Index(log.Known.Outputs, name) >= 0 {
			h.outputs = append(h.outputs, i)
		}
		wanted := log.Known == nil || modelHas(log, name)
		hasHoles := log.Live || w.Held(name) || slices.ContainsFunc(head, func(r table.Row) bool { return isEmpty(r.Cells[i]) })
		if i != header.Time && i != header.Episode && (header.Gathered || wanted && hasHoles) {
			h.columns = append(h.columns, &heldColumn{index: i, name: name})
		}
	}
	if h.columns == nil {
		return rows, nil
	}
	h.events = holdsEvents(log, header, head)
	for _, r := range head {
		h.study(r)
	}
	for _, c := range h.columns {
		h.judge(c)
		if c.seconds > 0 || c.isSparse() && c.values > 0 {
			header.Shape.SetHold(h.modelsName(c.name), c.seconds)
		}
	}
	h.note(0)
	return table.New(header, h.next), nil
}

// holdsEvents reports whether rows come at any time, and each names its event.
func holdsEvents(log *table.Log, h table.Header, head []table.Row) bool {
	column := slices.IndexFunc(h.Names, eventNames.has)
	switch {
	case h.Gathered || h.Time < 0 || column < 0:
		return h.Traces
	case log.Live:
		return log.Known.Period == 0 && h.Episode >= 0
	}
	period, _ := episodesOf(h, head).Period(h.Dial)
	return h.Traces || period == 0 && shareOf(head, func(r table.Row) bool { return r.Cells[column] != "" }) > 0.9
}

// isMarker reports whether a column of a table has held just one word, as a logger writes to mark a moment.
// It may as well be a status that has not changed, if the word is a usual one or a model knows others.
func (h *holder) isMarker(c *heldColumn) bool {
	varied := h.log.Known != nil && table.Index(h.log.Known.Constant, c.name) < 0
	if h.header.Gathered && !h.header.Shape.Aligned || c.values > 1 || !c.words || varied {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(maps.Keys(c.counts)), statusWords.has)
}

func isEmpty(text string) bool { return text == "" || cell.MeansMissing(text) }

func (h *holder) episode(r table.Row) *holding {
	name := r.At(h.header.Episode)
	e := h.episodes[name]
	if e == nil {
		if len(h.episodes)*len(h.columns) > mostHeld {
			clear(h.episodes)
		}
		e = &holding{studied: make([]trace, len(h.columns)), read: make([]trace, len(h.columns))}
		h.episodes[strings.Clone(name)] = e
	}
	return e
}

func (h *holder) study(r table.Row) {
	e := h.episode(r)
	for k, c := range h.columns {
		text := r.Cells[c.index]
		if isEmpty(text) {
			text = ""
		}
		if c.values < studied {
			c.add(&e.studied[k], text, r.Time.Seconds, !e.begun)
		}
	}
	e.begun = true
}

// judge works out for how long a column's values stand. An option comes first, then plain evidence, then the model.
func (h *holder) judge(c *heldColumn) {
	c.judged = c.rows
	learned, remembered := 0.0, false
	if h.log.Known != nil {
		learned, remembered = h.log.Known.Shape.Hold(h.modelsName(c.name))
	}
	switch {
	case h.NotHeld(c.name):
		c.seconds = 0
	case h.Held(c.name):
		c.seconds = untilChanged
	case c.inEveryRow() && (!remembered || len(c.writes) >= fewLevels):
		c.seconds = 0
	case remembered && (learned == 0 || learned == untilChanged):
		c.seconds = learned
	case h.header.Time < 0, h.events, eventNames.has(c.name) && !h.header.Gathered, c.values == 0, h.isMarker(c):
		c.seconds = learned
	default:
		c.seconds = c.hold(h.header.Gathered && !h.header.Shape.Aligned, changeClocks.has(h.header.Name(h.header.Time)))
		if remembered && (c.isSparse() || c.values < fewStates) {
			c.seconds = max(c.seconds, learned)
		}
	}
}

// modelsName spells a column's name as the model does, if there is one.
func (h *holder) modelsName(name string) string {
	if h.log.Known != nil {
		if i := table.Index(h.log.Known.Columns(), name); i >= 0 {
			return h.log.Known.Columns()[i]
		}
	}
	return name
}

// note tells of the columns that are newly held.
func (h *holder) note(line int) {
	var names []string
	for _, c := range h.columns {
		if c.seconds > 0 && !c.noted && c.rows > c.values {
			c.noted, names = true, append(names, c.name)
		}
	}
	if names != nil {
		h.log.Notef(line, "the last value is held in %s, as written only on change or at a slower rate; if an empty cell means no value, learn with --no-hold", table.List(names))
	}
}

func (h *holder) next() (table.Row, error) {
	for {
		r, err := h.rows.Next()
		if err != nil {
			return r, err
		}
		h.cells = append(h.cells[:0], r.Cells...)
		r.Cells = h.cells
		h.follow(r)
		if h.fill(r) {
			return r, nil
		}
	}
}

// follow studies a row past the head, and judges each column again whenever its rows have grown by an eighth.
func (h *holder) follow(r table.Row) {
	if h.ahead > 0 {
		h.ahead--
		return
	}
	h.study(r)
	for _, c := range h.columns {
		if c.rows > c.judged+c.judged/8 || c.values <= fewLevels && r.Cells[c.index] != "" {
			h.judge(c)
		}
	}
	h.note(r.Line)
}

// fill holds a row's values, and reports whether it is a step. One that was gathered from no sample is none,
// unless that silence only means that no measurement has moved.
func (h *holder) fill(r table.Row) bool {
	gathered := h.header.Gathered && r.Lines == nil
	silent := gathered && !slices.ContainsFunc(h.columns, func(c *heldColumn) bool { return r.Cells[c.index] != "" })
	// A row without outputs is to be forecast, unless all of them are held.
	open := !gathered && h.outputs != nil && !slices.ContainsFunc(h.outputs, func(i int) bool { return r.Cells[i] != "" }) &&
		slices.ContainsFunc(h.outputs, func(i int) bool {
			return !slices.ContainsFunc(h.columns, func(c *heldColumn) bool { return c.index == i && c.seconds > 0 })
		})
	e := h.episode(r)
	var due, standing bool
	for k, c := range h.columns {
		text, latest := &r.Cells[c.index], &e.read[k]
		switch {
		case *text == lost:
			*text, latest.value = "", ""
		case !isEmpty(*text):
			latest.value, latest.seconds = *text, r.Time.Seconds
		case latest.value != "" && math.Abs(r.Time.Seconds-latest.seconds) < c.seconds:
			standing = standing || c.seconds != untilChanged || h.log.Known != nil
			if !open || !slices.Contains(h.outputs, c.index) {
				*text = latest.value
			}
		case silent:
			due = due || c.seconds == 0 && len(c.writes) > 0 && shareOf(c.writes[:min(len(c.writes), fewStates)], func(x write) bool { return x.skipped }) < 0.5
		}
	}
	return !silent || standing && !due
}

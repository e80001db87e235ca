package feature

// Registers, as in register automata: the latest value of a column at some event, for an episode or for each key.
// They hold text, so that an id of any length and a number of 64 bits come back exactly.

import (
	"slices"
	"strings"
)

// A Cell is a condition on one column of a row.
type Cell struct {
	Column int    `json:"column"`
	Is     string `json:"is"`
	Not    bool   `json:"not,omitempty"`
}

// Holds reports whether the column's text meets the condition.
func (c Cell) Holds(text string) bool { return (text == c.Is) != c.Not }

// An Event is a row that meets all of some conditions. With none, it is any row.
type Event []Cell

// A Register says from which earlier row of an episode a value is read: the latest that set it, unless a later one
// has cleared it.
type Register struct {
	Sets   []Event `json:"sets"`
	Clears []Event `json:"clears,omitempty"`
	// A Keyed one is set under the value of column Key, and read and cleared under that of column Under.
	// Wipes clear it under every key.
	Keyed bool    `json:"keyed,omitempty"`
	Key   int     `json:"key,omitempty"`
	Under int     `json:"under,omitempty"`
	Wipes []Event `json:"wipes,omitempty"`
}

// Columns returns those that the register goes by, some more than once.
func (r *Register) Columns() (columns []int) {
	for _, event := range slices.Concat(r.Sets, r.Clears, r.Wipes) {
		for _, cell := range event {
			columns = append(columns, cell.Column)
		}
	}
	if r.Keyed {
		columns = append(columns, r.Key, r.Under)
	}
	return columns
}

// A Reading is a value as text, which is empty if there is none.
type Reading struct {
	Text string
	// Lost says that there may be one, which the rows at hand do not tell.
	Lost bool
}

// MostKeys is the number of the latest keys that a register is sure to keep.
const MostKeys = 1 << 16

// A store is the contents of one register. It forgets keys a generation at a time.
type store struct {
	recent, older map[string]Reading
	lost          bool // of a key that it lacks
}

func (s *store) get(key string) Reading {
	if reading, ok := s.recent[key]; ok {
		return reading
	}
	if reading, ok := s.older[key]; ok {
		return reading
	}
	return Reading{Lost: s.lost}
}

func (s *store) put(key string, reading Reading) {
	if len(s.recent) == MostKeys {
		*s = store{older: s.recent, lost: s.lost || s.older != nil}
	}
	if s.recent == nil {
		s.recent = map[string]Reading{}
	}
	reading.Text = strings.Clone(reading.Text) // both may be cut from a long line
	s.recent[strings.Clone(key)] = reading
}

// Registers hold the values of some terms along one episode.
type Registers struct {
	terms  []*Term
	stores []store
}

// NewRegisters returns empty ones, for terms that each have a Register.
func NewRegisters(terms []*Term) *Registers { return &Registers{terms, make([]store, len(terms))} }

// Break says that rows are missing, which may have set or cleared anything.
func (r *Registers) Break() {
	for i := range r.stores {
		r.stores[i] = store{lost: true}
	}
}

// A Row is a step as text.
type Row struct {
	Cells []string
	// Doubtful lists the columns whose cells are not to be relied on. What rests on them is lost.
	Doubtful []int
}

func (row *Row) read(column int) Reading {
	return Reading{row.Cells[column], slices.Contains(row.Doubtful, column)}
}

func (r *Registers) read(t *Term, row *Row) Reading {
	if t.Register == nil {
		return row.read(t.Column)
	}
	s := &r.stores[slices.Index(r.terms, t)]
	if !t.Register.Keyed {
		return s.get("")
	}
	key := row.read(t.Register.Under)
	if key.Lost || key.Text == "" {
		return key
	}
	return s.get(key.Text)
}

// Advance takes in a whole row.
func (r *Registers) Advance(row *Row) {
	for i, t := range r.terms {
		register, s := t.Register, &r.stores[i]
		write := func(events []Event, keyColumn int, reading Reading) {
			may, surely := row.mayBe(events)
			reading.Lost = reading.Lost || !surely
			switch {
			case !may:
			case !register.Keyed:
				s.put("", reading)
			case row.read(keyColumn).Lost:
				*s = store{lost: true}
			case row.Cells[keyColumn] != "":
				s.put(row.Cells[keyColumn], reading)
			}
		}
		if may, surely := row.mayBe(register.Wipes); may {
			*s = store{lost: !surely}
		}
		write(register.Clears, register.Under, Reading{})
		write(register.Sets, register.Key, row.read(t.Column))
	}
}

// mayBe reports whether a row may be one of some events, whatever its doubtful columns held, and whether it surely is.
func (row *Row) mayBe(events []Event) (may, surely bool) {
	for _, event := range events {
		holds, sure := true, true
		for _, cell := range event {
			if reading := row.read(cell.Column); reading.Lost {
				sure = false
			} else if !cell.Holds(reading.Text) {
				holds = false
			}
		}
		may = may || holds
		surely = surely || holds && sure
	}
	return may, surely
}

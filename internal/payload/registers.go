package payload

// The registers that are tried: one for each event and key, which a search may then extend by hill climbing.

import (
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

// An event has the rows of the sample at which it happens.
type event struct {
	feature.Event
	rows []int32
	// bits settle ties in favour of actions, and then of actions with their results.
	bits float64
}

// findEvents returns any row, each action, each action with a result or a further choice, and each other choice.
func (s *sample) findEvents() []event {
	const most = 96
	anyRow := event{Event: feature.Event{}, bits: 2}
	for row := range s.rows {
		anyRow.rows = append(anyRow.rows, int32(row))
	}
	narrowed := func(e event, c int) (narrower []event) {
		add := func(v value, not bool) {
			n := event{Event: append(slices.Clip(e.Event), feature.Cell{Column: c, Is: s.texts[v], Not: not}), bits: e.bits + 2}
			for _, row := range e.rows {
				if (s.columns[c].cells[row] == v) != not {
					n.rows = append(n.rows, row)
				}
			}
			if len(n.rows) >= fewest && len(n.rows) < len(e.rows) && !slices.ContainsFunc(narrower, func(o event) bool { return slices.Equal(o.rows, n.rows) }) {
				narrower = append(narrower, n)
			}
		}
		values := s.columns[c].distinct
		if len(values) > few {
			values = s.columns[c].common()
		}
		for _, o := range values[:min(len(values), few)] {
			add(o.value, false)
		}
		if s.parameter(c) && len(values) > 0 && len(s.columns[c].common()) > 0 {
			add(values[0].value, true)
		}
		return narrower
	}
	events, lead := []event{anyRow}, s.lead()
	var actions []event
	if lead >= 0 {
		actions = narrowed(anyRow, lead)
	}
	for i := range actions {
		actions[i].bits = 0
	}
	events = append(events, actions...)
	for _, wider := range [][]event{actions, {anyRow}} {
		for i := range s.columns {
			c := (s.inputs + i) % len(s.columns) // results first
			if c == lead || s.parameter(c) && (c < s.inputs || !s.choice(c)) && len(s.columns[c].common()) == 0 {
				continue
			}
			for _, e := range wider {
				if len(events) < most {
					events = append(events, narrowed(e, c)...)
				}
			}
		}
	}
	return events[:min(len(events), most)]
}

// lead returns the column that tells what sort of message a row is: the first with a few words, or -1.
func (s *sample) lead() int {
	return slices.IndexFunc(s.columns, func(p profile) bool {
		return len(p.distinct) > 1 && len(p.distinct) <= 2*few && !p.novel() && (!p.integers || len(p.distinct) <= handful)
	})
}

// A register is a [feature.Register] with the row that it reads at each row of the sample.
type register struct {
	sets, clears, wipes []*event
	keyed               bool
	key, under          int
	// reads holds a row, or else one of empty and lost.
	reads []int32
}

const (
	empty = -1 - iota
	lost
)

// findRegisters returns one for each event: for the episode, and then for each key.
func (s *search) findRegisters() (registers []*register) {
	const mostKeys = 6
	kinds, lead := []register{{}}, s.lead()
	for _, same := range []bool{true, false} {
		for under := range s.columns {
			for key := range s.columns {
				eligible := s.parameter(under) && s.parameter(key) || same && under < s.inputs && s.choice(under)
				if (key == under) == same && under != lead && eligible && len(kinds) <= mostKeys && s.recurs(key, under) {
					kinds = append(kinds, register{keyed: true, key: key, under: under})
				}
			}
		}
	}
	for _, r := range kinds {
		for i := range s.events() {
			r.sets = []*event{&s.events()[i]}
			registers = append(registers, s.run(r))
		}
	}
	return registers
}

// run works out what a register reads, as [feature.Registers] would.
func (s *sample) run(r register) *register {
	const wipe, clear, set = 1, 2, 4
	deeds := make([]uint8, s.rows)
	for i, events := range [...][]*event{r.wipes, r.clears, r.sets} {
		for _, e := range events {
			for _, row := range e.rows {
				deeds[row] |= 1 << i
			}
		}
	}
	type slot struct{ after, reads int32 } // the row after the one that wrote it
	slots := make([]slot, 1+numeric.Count(r.keyed)*len(s.texts))
	var since int32 // the row at which all were last cleared
	var none int32
	r.reads = make([]int32, s.rows)
	for i, deed := range deeds {
		row := int32(i)
		if s.first[row] == row {
			since, none = row, empty-int32(numeric.Count(s.joined[row]))
		}
		var key, under value
		if r.keyed {
			key, under = s.columns[r.key].cells[row], s.columns[r.under].cells[row]
		}
		switch {
		case r.keyed && under == 0:
			r.reads[row] = empty
		case slots[under].after > since:
			r.reads[row] = slots[under].reads
		default:
			r.reads[row] = none
		}
		if deed&wipe != 0 {
			since, none = row, empty
		}
		if deed&clear != 0 {
			slots[under] = slot{row + 1, empty}
		}
		if deed&set != 0 {
			slots[key] = slot{row + 1, row}
		}
	}
	return &r
}

// eventBits is the price of one more event in a register.
const eventBits = 12

// climb adds events to a register for as long as that pays: those that set it, and if need be those that clear it.
func (s *search) climb(r *register, clearing bool, gain func(*register) float64) (*register, float64) {
	const mostEvents = 8
	best := gain(r)
	for range mostEvents {
		from, toBeat := r, best+eventBits
		for i := range s.events() {
			e := &s.events()[i]
			if slices.Contains(slices.Concat(from.sets, from.clears, from.wipes), e) {
				continue
			}
			moves := []register{*from, *from, *from}
			moves[0].sets = append(slices.Clip(from.sets), e)
			moves[1].clears = append(slices.Clip(from.clears), e)
			moves[2].wipes = append(slices.Clip(from.wipes), e)
			for _, move := range moves[:1+numeric.Count(clearing)+numeric.Count(clearing && from.keyed)] {
				next := s.run(move)
				if g := gain(next); g > toBeat {
					r, best, toBeat = next, g, g+1
				}
			}
		}
		if r == from {
			break
		}
	}
	return r, best
}

func (r *register) sameKeys(other *register) bool {
	return r.keyed == other.keyed && r.key == other.key && r.under == other.under
}

func (r *register) feature() *feature.Register {
	if r == nil {
		return nil
	}
	plain := func(events []*event) (plain []feature.Event) {
		for _, e := range events {
			plain = append(plain, e.Event)
		}
		return plain
	}
	return &feature.Register{Sets: plain(r.sets), Clears: plain(r.clears), Wipes: plain(r.wipes), Keyed: r.keyed, Key: r.key, Under: r.under}
}

// A term is a [feature.Term] on the sample.
type term struct {
	column   int
	register *register // or nil
	minus    bool
}

// at returns a term's value at a row, which is 0 if it has none.
func (s *sample) at(t term, row int32) value {
	if t.register != nil {
		row = t.register.reads[row]
	}
	if row < 0 {
		return 0
	}
	return s.columns[t.column].cells[row]
}

// A datum is a [feature.Datum] on the sample, and no literal.
type datum struct {
	terms  []term
	offset int64
	width  int
}

// gives reports whether a datum has some value at a row, and whether it has any.
func (s *sample) gives(d *datum, row int32, v value) (gives, readable bool) {
	if len(d.terms) == 1 && d.offset == 0 && d.width == 0 {
		own := s.at(d.terms[0], row)
		return own == v && own != 0, own != 0
	}
	sum, ok := s.sum(d, row)
	return ok && s.whole[v] && feature.Wrap(sum, d.width) == s.numbers[v], ok
}

func (s *sample) sum(d *datum, row int32) (sum int64, ok bool) {
	sum = d.offset
	for _, t := range d.terms {
		v := s.at(t, row)
		if !s.whole[v] {
			return 0, false
		}
		sum += s.numbers[v] * int64(1-2*numeric.Count(t.minus))
	}
	return sum, true
}

// usualOffset returns the commonest difference between a column and a datum at some rows, and how often it comes.
func (s *sample) usualOffset(column int, d *datum, rows []int32) (offset int64, times int) {
	differences := make([]int64, 0, probeRows)
	for _, row := range rows {
		sum, ok := s.sum(d, row)
		if v := s.columns[column].cells[row]; ok && s.whole[v] {
			differences = append(differences, s.numbers[v]-sum)
		}
	}
	slices.Sort(differences)
	for from, to := 0, 0; from < len(differences); from = to {
		for to < len(differences) && differences[to] == differences[from] {
			to++
		}
		if to-from > times {
			offset, times = differences[from], to-from
		}
	}
	return offset, times
}

const probeRows = 32

// probe returns a few of some rows, spread by the golden ratio so that no period of the log is hit.
func probe(rows []int32) (probed []int32) {
	if len(rows) <= probeRows {
		return rows
	}
	for i := range uint32(probeRows) {
		probed = append(probed, rows[uint64(i*0x9e3779b9)*uint64(len(rows))>>32])
	}
	return probed
}

// with returns the datum with one register in place of another.
func (d datum) with(old, r *register) datum {
	d.terms = slices.Clone(d.terms)
	for i, t := range d.terms {
		if t.register == old {
			d.terms[i].register = r
		}
	}
	return d
}

// register returns the one that a datum reads, or nil.
func (d *datum) register() *register {
	for _, t := range d.terms {
		if t.register != nil {
			return t.register
		}
	}
	return nil
}

func (d *datum) feature() feature.Datum {
	plain := feature.Datum{Offset: d.offset, Width: d.width}
	for _, t := range d.terms {
		plain.Terms = append(plain.Terms, feature.Term{Column: t.column, Register: t.register.feature(), Minus: t.minus})
	}
	return plain
}

package pomdp

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on a file. The largest in common use have about 13,000 states.
const (
	mostBytes   = 1 << 28
	mostNames   = 1 << 18 // states, actions or observations
	mostRows    = 1 << 21 // states times actions
	mostWritten = 1 << 24 // numbers, with each * spelled out
)

// Parse reads a process in Cassandra's format. The name is for error messages.
func Parse(name string, r io.Reader) (*Process, error) {
	var text strings.Builder
	if n, err := io.Copy(&text, io.LimitReader(r, mostBytes+1)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	} else if n > mostBytes {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MB", name, mostBytes>>20)
	}
	p := &parser{
		scanner: newScanner(text.String()), Process: &Process{rewards: map[cell]payment{}},
		states: axis{one: "state"}, actions: axis{one: "action"}, observations: axis{one: "observation"},
	}
	for p.word != "" {
		if err := p.entry(); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, p.line, err)
		}
	}
	if err := p.finish(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p.Process, nil
}

type parser struct {
	scanner
	*Process
	states, actions, observations axis
	declared                      []string // the entries of the preamble so far
	costs                         bool
	written                       int
}

// An axis is the states, the actions or the observations.
type axis struct {
	one     string
	names   []string
	numbers map[string]int
}

// entries says how what follows each keyword is read.
var entries = map[string]func(*parser) error{
	"discount":     (*parser).discount,
	"values":       (*parser).values,
	"states":       func(p *parser) error { return p.declare(&p.states) },
	"actions":      func(p *parser) error { return p.declare(&p.actions) },
	"observations": func(p *parser) error { return p.declare(&p.observations) },
	"start":        (*parser).startBelief,
	"T":            func(p *parser) error { return p.probabilities(p.moves, &p.states) },
	"O":            func(p *parser) error { return p.probabilities(p.sights, &p.observations) },
	"R":            (*parser).payments,
}

func (p *parser) entry() error {
	read, ok := entries[p.word]
	if !ok {
		if _, err := strconv.ParseFloat(p.word, 64); err == nil {
			return errors.New("there are more numbers than the entry has room for")
		}
		return p.unexpected("discount, values, states, actions, observations, start, T, O or R")
	}
	switch keyword := p.word; {
	case keyword == "T" || keyword == "O" || keyword == "R":
		if err := p.begin(); err != nil {
			return err
		}
	case slices.Contains(p.declared, keyword):
		return fmt.Errorf("%s is given twice", keyword)
	case p.moves != nil:
		return fmt.Errorf("%s must come before all T, O and R entries", keyword)
	default:
		p.declared = append(p.declared, keyword)
	}
	if keyword := p.take(); keyword != "start" && !p.accept(":") {
		return p.unexpected("a colon after %s", keyword)
	}
	return read(p)
}

func (p *parser) discount() error {
	var ok bool
	p.Discount, ok = p.number(0, 1)
	if !ok {
		return p.unexpected("a discount from 0 to 1")
	}
	return nil
}

func (p *parser) values() error {
	p.costs = p.accept("cost")
	if !p.costs && !p.accept("reward") {
		return p.unexpected("reward or cost")
	}
	return nil
}

// declare reads an axis: a count, or a list of names.
func (p *parser) declare(a *axis) error {
	tooMany := fmt.Errorf("there can be from 1 to %d %ss", mostNames, a.one)
	if p.atEntry() {
		return p.unexpected("the number of %ss, or their names", a.one)
	}
	if n, err := strconv.Atoi(p.word); !errors.Is(err, strconv.ErrSyntax) {
		if n < 1 || n > mostNames {
			return tooMany
		}
		for i := range n {
			a.names = append(a.names, strconv.Itoa(i))
		}
		p.take()
		return nil
	}
	for a.numbers = map[string]int{}; !p.atEntry(); p.take() {
		switch _, taken := a.numbers[p.word]; {
		case taken:
			return fmt.Errorf("the %s %.40q is listed twice", a.one, p.word)
		case strings.ContainsAny(p.word[:1], "0123456789*+-.") || !utf8.ValidString(p.word):
			return p.unexpected("a name that begins with a letter, in UTF-8")
		case len(a.names) == mostNames:
			return tooMany
		}
		a.numbers[p.word], a.names = len(a.names), append(a.names, strings.Clone(p.word))
	}
	return nil
}

// pick reads one of an axis, by name or number, or a * for every one.
func (p *parser) pick(a *axis) (int, error) {
	if p.accept("*") {
		return every, nil
	}
	i, named := a.numbers[p.word]
	if !named {
		var err error
		if i, err = strconv.Atoi(p.word); err != nil || i < 0 || i >= len(a.names) {
			return 0, p.unexpected("a declared %s, its number from 0 to %d, or *", a.one, len(a.names)-1)
		}
	}
	p.take()
	return i, nil
}

func (p *parser) startBelief() error {
	if p.states.names == nil {
		return errors.New("states must be declared before start")
	}
	include, exclude := p.accept("include"), p.accept("exclude")
	if !p.accept(":") {
		return p.unexpected("a colon after start")
	}
	n := len(p.states.names)
	ahead := p.scanner
	first := ahead.take()
	_, named := p.states.numbers[first]
	index, err := strconv.Atoi(first)
	if single := named || err == nil && index < n && ahead.atEntry(); !include && !exclude && !single {
		p.start, err = p.row(&p.states)
		return err
	}
	listed := make([]bool, n)
	for !p.atEntry() {
		if p.word == "*" {
			return p.unexpected("a state")
		}
		state, err := p.pick(&p.states)
		if err != nil {
			return err
		}
		listed[state] = true
	}
	for state := range listed {
		if listed[state] != exclude {
			p.start = append(p.start, chance{of: state})
		}
	}
	for i := range p.start {
		p.start[i].p = 1 / float64(len(p.start))
	}
	return nil
}

// begin ends the preamble, unless it has ended already.
func (p *parser) begin() error {
	if p.moves != nil {
		return nil
	}
	for _, needed := range []string{"discount", "states", "actions", "observations"} {
		if !slices.Contains(p.declared, needed) {
			return fmt.Errorf("a line %q must come before all T, O and R entries", needed+": ...")
		}
	}
	p.States = p.states.names
	p.Actions = p.actions.names
	p.Observations = p.observations.names
	if len(p.States) > mostRows/len(p.Actions) {
		return fmt.Errorf("%d states times %d actions is over the limit of %d", len(p.States), len(p.Actions), mostRows)
	}
	if !slices.Contains(p.declared, "start") {
		p.start = uniform(len(p.States))
	}
	for range p.Actions {
		p.moves, p.sights = append(p.moves, make([]odds, len(p.States))), append(p.sights, make([]odds, len(p.States)))
	}
	return nil
}

// finish checks that all the odds add up.
func (p *parser) finish() error {
	err := p.begin()
	if err != nil {
		return err
	}
	if p.start, err = p.start.settled(); err != nil {
		return fmt.Errorf("start: %w", err)
	}
	for i, table := range [][][]odds{p.moves, p.sights} {
		for action, rows := range table {
			for state := range rows {
				if rows[state], err = rows[state].settled(); err != nil {
					return fmt.Errorf("%c: %.40s : %.40s: %w", "TO"[i], p.Actions[action], p.States[state], err)
				}
			}
		}
	}
	return nil
}

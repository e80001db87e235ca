// Package textlog makes rows of the lines of a plain text log. [Learn] works out a log's format from some of its lines:
// the form of the time, the header, the templates of the messages, the columns for their values, and the id that groups them.
// A [Parser] then reads any line by that format alone, so a later log is read as the first was.
package textlog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/piaget/piaget/experience"
)

// The columns that are not named by the log.
const (
	TimeColumn    = "time"
	LevelColumn   = levelField
	PatternColumn = "episode" // for what the user's pattern finds
)

// messageKeys hold the message in logfmt.
var messageKeys = wordSet("msg message event")

// A Parser reads the lines of one log, in order.
type Parser struct {
	splitter
	templates node
	columns   map[string]int // by the name of a value
	pattern   *regexp.Regexp // or nil
	// asWritten leaves the order of a date to the clock, which has the user's format or the whole head to go by.
	asWritten bool

	names         []string
	time, episode int // indexes, or -1
	cells         []string
	spelt         []byte
}

// NewParser returns a parser for a format. The episode is the name of a column or "", and timeFormat is the user's or "".
func NewParser(format *experience.TextFormat, episode, timeFormat string) (*Parser, error) {
	p := &Parser{splitter: splitter{TextFormat: *format}, columns: map[string]int{}}
	p.asWritten = strings.Contains(timeFormat, "%") || strings.HasPrefix(p.Stamp, "%d-%m")
	if strings.Contains(timeFormat, "%") {
		p.Stamp = optionalParts.Replace(timeFormat)
	}
	if p.Stamp != "" {
		p.names = []string{TimeColumn}
	}
	p.names = slices.Concat(p.names, []string{experience.Event}, format.Columns)
	p.time, p.episode = slices.Index(p.names, TimeColumn), slices.Index(p.names, episode)
	p.cells = make([]string, len(p.names))
	for name, column := range format.Names {
		if i := slices.Index(p.names, column); i >= 0 {
			p.columns[name] = i
		}
	}
	for _, template := range format.Templates {
		p.templates.insert(template)
	}
	if format.EpisodePattern == "" || p.episode < 0 {
		return p, nil
	}
	var err error
	p.pattern, err = regexp.Compile(format.EpisodePattern)
	if err != nil {
		return nil, fmt.Errorf("--episode-pattern is no regular expression: %w", err)
	}
	return p, nil
}

// Columns returns their names, and the indexes of the time and the episode, or -1.
func (p *Parser) Columns() (names []string, time, episode int) {
	return slices.Clone(p.names), p.time, p.episode
}

// Parse returns the cells of a line, which last until the next call. It returns nil for a line that only carries on the entry
// above, as a frame of a stack trace does. Any other line without a time has that entry's time and episode.
func (p *Parser) Parse(line string) (cells []string) {
	if !p.split(line) {
		return nil
	}
	for i := range p.cells {
		if p.stamped || p.time < 0 || i != p.time && i != p.episode {
			p.cells[i] = ""
		}
	}
	if p.stamped && p.asWritten {
		p.cells[p.time] = line[p.stamp.start:p.stamp.end]
	} else if p.stamped {
		p.spelt = p.stamp.appendTo(p.spelt[:0])
		p.cells[p.time] = string(p.spelt)
	}
	p.cells[p.time+1] = p.event(&p.templates)
	for _, v := range p.values {
		if i, ok := p.columns[v.name]; ok && p.cells[i] == "" {
			p.cells[i] = v.text
		}
	}
	if p.pattern != nil {
		p.findEpisode(line)
	}
	return p.cells
}

// findEpisode takes the first of the pattern's groups that has matched, or else the whole match.
func (p *Parser) findEpisode(line string) {
	match := p.pattern.FindStringSubmatch(line)
	if match != nil {
		i := slices.IndexFunc(match[1:], func(group string) bool { return group != "" })
		p.cells[p.episode] = match[i+1]
	}
}

// A splitter takes a line apart into its time, its message and its named values.
type splitter struct {
	experience.TextFormat
	stamp   stamp
	stamped bool
	message string
	values  []value
	tokens  []token
	namer
}

// split reports whether the line is a row.
func (s *splitter) split(line string) bool {
	s.values, s.message = s.values[:0], line
	s.stamp, s.stamped = findStamp(line, s.Stamp)
	if isIndented(line) && s.Stamp != "" && (!s.stamped || len(s.Before) == 0 && s.stamp.start > skipSpaces(line, 0)+1) {
		return false
	}
	if s.stamped && !(s.Pairs && isKeyed(line, s.stamp)) {
		s.cutHeader(line)
	} else if s.Stamp == "" {
		s.message = s.cutFields(line, s.After)
	}
	if s.Pairs {
		s.cutPairs()
	}
	return true
}

// isKeyed reports whether a time is the value of a key.
func isKeyed(line string, s stamp) bool {
	return strings.HasSuffix(strings.TrimSuffix(line[:s.start], `"`), "=")
}

func (s *splitter) cutHeader(line string) {
	before, after := around(line, s.stamp)
	if strings.TrimSpace(after) == "" {
		s.message = before
		return
	}
	if len(fields(before, len(s.Before)+1)) > len(s.Before) { // the time is a part of the message
		s.stamped = false
		return
	}
	s.cutFields(before, s.Before)
	s.message = s.cutFields(after, s.After)
}

// cutFields makes values of a header's fields, and returns what follows them.
func (s *splitter) cutFields(text string, kinds []string) string {
	for _, kind := range kinds {
		var field string
		field, text = cutKind(text, kind)
		field = bare(field)
		switch kind {
		case markField:
		case closingField, sourceField, anyField:
			name, id, ok := strings.Cut(field, "[")
			if ok && strings.HasSuffix(id, "]") { // as in sshd[24200]
				s.add(processField, id[:len(id)-1])
				field = name
			}
			if levels[field] {
				kind = levelField
			} else if kind == closingField {
				kind = sourceField
			}
			fallthrough
		default:
			s.add(kind, field)
		}
	}
	return text[len(leading(text, isFieldBreak)):]
}

// cutPairs makes values of the message's pairs, and leaves it the rest. If there is no more, it keeps the keys.
func (s *splitter) cutPairs() {
	var words []string
	header := len(s.values)
	for field, rest := cutField(s.message); field != "" && len(s.values) < mostTokens; field, rest = cutField(rest) {
		key, text, ok := cutPair(field)
		switch {
		case !ok:
			words = append(words, field)
		case messageKeys[key]:
			words = append(words, strings.ReplaceAll(text, `\"`, `"`))
		default:
			s.add(s.lower(phrase{last: key}), text)
		}
	}
	if s.stamped {
		s.values = slices.DeleteFunc(s.values, func(v value) bool { return timeKeys[v.name] })
	}
	if words == nil {
		for _, v := range s.values[min(header, len(s.values)):] {
			words = append(words, v.name+"=")
		}
	}
	s.message = strings.Join(words, " ")
}

var timeKeys = wordSet("time ts t timestamp")

// event returns the message's template, and adds its values. A message that fits none is its own.
func (s *splitter) event(templates *node) string {
	s.tokens = tokenize(s.tokens[:0], s.message)
	visits := 0
	event := templates.match(s.tokens, &visits)
	if event == "" {
		event = shown(newPattern(s.message, s.tokens).String())
	}
	var words phrase
	for _, t := range s.tokens {
		if t.value {
			s.add(s.nameValue(t, s.message, words), t.text)
		} else {
			words = phrase{words.last, t.text}
		}
	}
	return event
}

// add numbers a name that the line has had already, as in address2.
func (s *splitter) add(name, text string) {
	same := 1
	for _, v := range s.values {
		if v.stem == name {
			same++
		}
	}
	if same <= mostAlike {
		s.values = append(s.values, value{s.numbered(name, same), name, text})
	}
}

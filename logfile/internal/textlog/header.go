package textlog

// A line's header is the fields that a logger puts round the time, before the message: host, process, level and so on.

import (
	"slices"
	"strings"
)

// The kinds of fields. But for a mark, each is also the name of its column.
const (
	levelField   = "level"
	sourceField  = "source" // ends in a colon, or is a dotted name
	bracketField = "tag"
	numberField  = "number"
	markField    = "mark"  // punctuation
	anyField     = "field" // whatever stands there
	closingField = "last"  // a source that ends the header with its colon, and may have spaces in it
)

// processField names what stands in brackets after a program's name.
const processField = "pid"

const (
	mostFields = 10 // on either side of the time
	// longestSource is the most fields up to the colon that closes a header.
	longestSource = 4
)

var levels = func() map[string]bool {
	set := map[string]bool{}
	for _, level := range strings.Fields(`TRACE DEBUG INFO NOTICE WARN WARNING ERROR ERR FATAL CRITICAL CRIT SEVERE PANIC ALERT EMERG
		FINE FINER FINEST VERBOSE INFORMATION NOTE LOG TRC DBG INF WRN FTL`) {
		set[level], set[strings.ToLower(level)], set[level[:1]+strings.ToLower(level[1:])] = true, true, true
	}
	return set
}()

func isLevel(text string) bool {
	return len(text) == 1 && strings.Contains("VDIWEF", text) || levels[text]
}

// bare returns a field without its brackets and its closing punctuation.
func bare(field string) string {
	field = strings.TrimSuffix(strings.TrimSuffix(field, ":"), ",")
	if n := len(field); n > 1 && closer(field[0]) == field[n-1] {
		return strings.TrimSpace(field[1 : n-1])
	}
	return field
}

// closer returns the bracket that closes another, or 0.
func closer(open byte) byte {
	switch open {
	case '[':
		return ']'
	case '(':
		return ')'
	case '<':
		return '>'
	}
	return 0
}

func isFieldBreak(c byte) bool { return isSpace(c) || c == '|' }

// cutField returns the first field of a text. Brackets hold a field together, and so do quotes after an equals sign.
func cutField(text string) (field, rest string) {
	text = text[len(leading(text, isFieldBreak)):]
	if text != "" && closer(text[0]) != 0 {
		if end := closingBracket(text); end > 0 {
			end += 1 + len(leading(text[end+1:], func(c byte) bool { return c == ':' || c == ',' }))
			return text[:end], text[end:]
		}
	}
	end := 0
	for ; end < len(text) && !isFieldBreak(text[end]); end++ {
		if text[end] == '"' && end > 0 && text[end-1] == '=' {
			end = max(end, closingQuote(text, end))
		}
	}
	return text[:end], text[end:]
}

// closingBracket returns the place of the bracket that closes a text's first, or -1.
func closingBracket(text string) int {
	depth, shut := 0, closer(text[0])
	for i := range len(text) {
		if text[i] == text[0] {
			depth++
		} else if text[i] == shut {
			depth--
		}
		if depth == 0 {
			return i
		}
	}
	return -1
}

// fields returns up to so many of a text's first fields.
func fields(text string, most int) (all []string) {
	for field, rest := cutField(text); field != "" && len(all) < most; field, rest = cutField(rest) {
		all = append(all, field)
	}
	return all
}

// fits reports whether a field is of a kind.
func fits(field, kind string) bool {
	if field == "" {
		return false
	}
	switch kind {
	case levelField:
		return isLevel(bare(field))
	case closingField:
		return field[len(field)-1] == ':' || field[len(field)-1] == ']' && !strings.Contains(field, "[") && strings.Contains(field, ":") // as in glog
	case bracketField:
		return closer(field[0]) != 0
	case numberField:
		return isDigit(field[0]) && leading(field, isDigit) == bare(field)
	case markField:
		return len(field) <= 3 && !isAlphanumeric(field[0]) && !isAlphanumeric(field[len(field)-1]) && field[0] < 0x80 && closer(field[0]) == 0
	case sourceField:
		return isLetter(field[0]) && strings.ContainsAny(field, "._:") && !strings.ContainsAny(field, "=(")
	}
	return true
}

// cutKind takes a field of a kind off a text. It takes nothing if the line lacks that field.
func cutKind(text, kind string) (field, rest string) {
	field, rest = cutField(text)
	for i := 1; kind == closingField && i < longestSource && !fits(field, kind); i++ {
		_, rest = cutField(rest)
		field = strings.TrimLeft(text[:len(text)-len(rest)], " \t|")
	}
	if !fits(field, kind) {
		return "", text
	}
	return field, rest
}

// around returns what stands before and after a time, less the brackets and punctuation that go with it.
func around(line string, s stamp) (before, after string) {
	before, after = line[:s.start], line[s.end:]
	if n := len(before); n > 0 && closer(before[n-1]) != 0 {
		before, after = before[:n-1], strings.TrimPrefix(after, string(closer(before[n-1])))
	}
	if after != "" && strings.IndexByte(":,;", after[0]) >= 0 {
		after = after[1:]
	}
	return before, after
}

// kindOf returns the kind that nearly all of some fields have, or anyField.
func kindOf(column []string) string {
	for _, kind := range []string{levelField, markField, closingField, bracketField, numberField, sourceField} {
		if mostly(column, func(field string) bool { return fits(field, kind) }) {
			return kind
		}
	}
	return anyField
}

// mostly reports whether nine in ten of some texts pass a test.
func mostly(texts []string, passes func(string) bool) bool {
	return share(texts, passes) >= 0.9
}

func share(texts []string, passes func(string) bool) float64 {
	count := 0
	for _, text := range texts {
		if passes(text) {
			count++
		}
	}
	return float64(count) / float64(max(len(texts), 1))
}

// findBefore returns the kinds of the fields that usually stand before the time.
func findBefore(texts []string) (kinds []string) {
	for len(kinds) < mostFields {
		column, rests := cutColumn(texts)
		if share(column, func(field string) bool { return field != "" }) < 0.1 {
			break
		}
		kind := kindOf(column)
		if kind == closingField || slices.ContainsFunc(column, func(field string) bool { return field != "" && !fits(field, kind) }) {
			kind = anyField
		}
		kinds = append(kinds, kind)
		texts = rests
	}
	return kinds
}

func cutColumn(texts []string) (column, rests []string) {
	for _, text := range texts {
		field, rest := cutField(text)
		column, rests = append(column, field), append(rests, rest)
	}
	return column, rests
}

// findAfter returns the kinds of the fields between the time and the message. A field of no telling kind,
// such as a host's name, is among them if a telling one follows soon. The header never leaves most lines without words.
func findAfter(texts []string) (kinds []string) {
	const mostUntold = 4
	sure := 0 // of the kinds
	for len(kinds) < mostFields && len(kinds)-sure <= mostUntold {
		column, rests := cutColumn(texts)
		kind := kindOf(column)
		isMessage := (kind == anyField || kind == sourceField) && share(rests, opensWithPair) > 0.5
		isMessage = isMessage || (kind == closingField || kind == sourceField) && tellsApart(column, rests)
		if isMessage || !mostly(rests, hasWord) || share(column, isPair) > 0.5 {
			break
		}
		untold := len(kinds) - sure
		barred := mostly(rests, func(rest string) bool {
			return strings.HasPrefix(strings.TrimLeft(rest, " "), "|") || strings.HasPrefix(rest, "\t")
		})
		padded := untold == 0 && share(rests, func(rest string) bool { return strings.HasPrefix(rest, "   ") }) > 0.7
		if kind == anyField && share(texts, closesSoon) >= 0.9 && share(column, func(field string) bool { return fits(field, closingField) }) > 0.5 {
			kind = closingField
		}
		kinds = append(kinds, kind)
		switch {
		case barred, padded, kind == levelField, untold == 0 && kind != anyField && (kind != sourceField || slices.Contains(kinds, levelField)):
			sure = len(kinds)
		case untold <= 2 && !slices.Contains(kinds, levelField) && kind == closingField, untold <= 1 && (kind == closingField || kind == markField || kind == bracketField):
			sure = len(kinds)
		}
		texts = rests
		if kind == closingField && !mostly(texts, opensWithLevel) || kind == levelField && mostly(column, func(field string) bool { return fits(field, closingField) }) {
			break
		}
	}
	return kinds[:sure]
}

// tellsApart reports whether many messages would be the same without a field, as in "open: file 7" and "close: file 7".
// A source has messages of its own.
func tellsApart(column, rests []string) bool {
	key := func(text string) string { return newPattern(text, tokenize(nil, text)).key() }
	first, shared := map[string]string{}, map[string]bool{}
	for i, rest := range rests {
		message, field := key(rest), key(column[i])
		if first[message] == "" {
			first[message] = field
		}
		shared[message] = shared[message] || field != first[message]
	}
	return share(rests, func(rest string) bool { return shared[key(rest)] }) > 0.5
}

func closesSoon(text string) bool {
	field, _ := cutKind(text, closingField)
	return field != ""
}

func opensWithLevel(text string) bool {
	field, _ := cutKind(text, levelField)
	return field != ""
}

func opensWithPair(text string) bool {
	field, _ := cutField(text)
	return isPair(field)
}

func hasWord(text string) bool {
	return slices.ContainsFunc(tokenize(nil, text), func(t token) bool { return !t.value && (isLetter(t.text[0]) || t.text[0] >= 0x80) })
}

// cutPair splits a field such as key=value or key="a value".
func cutPair(field string) (key, value string, ok bool) {
	key = leading(field, func(c byte) bool { return isAlphanumeric(c) || c == '_' || c == '.' || c == '-' })
	value, ok = strings.CutPrefix(field[len(key):], "=")
	if n := len(value); n > 1 && value[0] == '"' && value[n-1] == '"' {
		value = value[1 : n-1]
	}
	return key, value, ok && key != ""
}

func isPair(field string) bool {
	_, _, ok := cutPair(field)
	return ok
}

// endsInPairs reports whether a line is in logfmt, perhaps after a header and a message.
func endsInPairs(line string) bool {
	all := fields(line, mostTokens)
	return len(all) >= 2 && isPair(all[len(all)-1]) && (isPair(all[len(all)-2]) || strings.Contains(line, " msg="))
}

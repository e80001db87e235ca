package mealy

// An edge's label is "action/output". AALpy takes it to end at the next quote and splits it at the
// first slash, with no way to escape either. So the few characters that would be misread are written
// as character references, such as &#34;, which Graphviz draws as the character. All else is left
// alone, so that other tools see the same words as the log.

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	reference = regexp.MustCompile(`&#[0-9]{1,7};`)
	lineBreak = regexp.MustCompile(`(?i)<br\s*/?>`)
	tag       = regexp.MustCompile(`<[^>]*>`)
)

// inBraces returns the actions that start a label which is all in braces. AALpy would strip those.
func (m Machine) inBraces() map[string]bool {
	actions := map[string]bool{}
	for _, state := range m.States {
		for action, t := range state {
			actions[action] = actions[action] || strings.HasPrefix(action, "{") && strings.HasSuffix(t.Output, "}")
		}
	}
	return actions
}

// formatLabel returns the label of a transition, with its quotes. An action is spelt alike in all its labels.
func formatLabel(action, output string, inBraces bool) string {
	action = strings.ReplaceAll(escape(action), "/", "&#47;")
	output = escape(output)
	if inBraces {
		action = "&#123;" + action[1:]
	}
	return `"` + action + "/" + output + `"`
}

func escape(text string) string {
	var b strings.Builder
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		first, last := i == 0, i+size == len(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "&#%d;", text[i]) // DOT is UTF-8, so take a stray byte as Latin-1
		case r == '"', r == utf8.RuneError, unicode.IsControl(r),
			r == '\\' && last,
			unicode.IsSpace(r) && (first || last),
			strings.HasPrefix(text[i:], "&#"),
			strings.HasPrefix(text[i:], startNode):
			fmt.Fprintf(&b, "&#%d;", r)
		default:
			b.WriteRune(r)
		}
		i += size
	}
	return b.String()
}

// parseLabel splits a label as it stands in a file. An HTML label, <a | b<br/>output>, may give one
// output for several actions. Without a line break its text, as in a table, is split like any other.
func parseLabel(label string) (actions []string, output string, ok bool) {
	if inner, isHTML := strings.CutPrefix(label, "<"); isHTML {
		inner = strings.TrimSuffix(inner, ">")
		lines := lineBreak.Split(inner, 2)
		if len(lines) < 2 {
			action, output, ok := strings.Cut(tag.ReplaceAllString(inner, ""), "/")
			return []string{htmlText(action)}, htmlText(output), ok
		}
		for action := range strings.SplitSeq(lines[0], "|") {
			actions = append(actions, htmlText(action))
		}
		return actions, htmlText(lines[1]), true
	}
	action, output, ok := strings.Cut(unquote(label), "/")
	return []string{unescape(strings.TrimSpace(action))}, unescape(strings.TrimSpace(output)), ok
}

func htmlText(markup string) string {
	return html.UnescapeString(strings.TrimSpace(tag.ReplaceAllString(markup, "")))
}

func unescape(text string) string {
	return reference.ReplaceAllStringFunc(text, func(ref string) string {
		code, _ := strconv.Atoi(ref[len("&#") : len(ref)-len(";")]) // the pattern admits only digits
		return string(rune(code))
	})
}

// unquote returns the text of a DOT identifier, in which \" is the only escape.
func unquote(id string) string {
	if !strings.HasPrefix(id, `"`) {
		return id
	}
	return strings.ReplaceAll(id[1:len(id)-1], `\"`, `"`)
}

package textlog

import (
	"slices"
	"strings"
)

// mostVisits bounds the search for one message's template.
const mostVisits = 2000

// A node of the prefix tree of templates.
type node struct {
	words map[string]*node
	runs  []run  // those with least room first
	event string // of the template that ends here, if any
}

// A run matches one or more tokens, of which only so many are words.
type run struct {
	words int
	next  *node
}

var oneMark = strings.NewReplacer("<"+valueMark+">", wordMark, valueMark, wordMark)

// shown returns a stored template as users see it, with one mark for all values.
func shown(template string) string {
	if template == "" {
		return "(empty)"
	}
	return oneMark.Replace(template)
}

// parts returns the words and marks of a stored template.
func parts(template string) (all []string) {
	unquoted := strings.ReplaceAll(template, `"`, " ") // what was in quotes is a mark by now
	for _, t := range tokenize(nil, unquoted) {
		part := t.text
		if marked := unquoted[max(t.start-1, 0):]; strings.HasPrefix(marked, valueMark) || strings.HasPrefix(marked, wordMark) {
			part = marked[:len(wordMark)]
		}
		all = append(all, part)
	}
	return all
}

func (n *node) insert(template string) {
	all := parts(template)
	for i := 0; i < len(all); {
		end, words := runAt(all, i)
		if isMark(all[i]) {
			n = n.afterRun(words)
		} else {
			n = n.afterWord(all[i])
		}
		i = end
	}
	n.event = shown(template)
}

func (n *node) afterWord(word string) *node {
	if n.words == nil {
		n.words = map[string]*node{}
	}
	if n.words[word] == nil {
		n.words[word] = &node{}
	}
	return n.words[word]
}

func (n *node) afterRun(words int) *node {
	i, found := slices.BinarySearchFunc(n.runs, words, func(r run, words int) int { return r.words - words })
	if !found {
		n.runs = slices.Insert(n.runs, i, run{words, &node{}})
	}
	return n.runs[i].next
}

// match returns the event of the template that some tokens fit, or "", and makes values of the words that fill its runs.
// A template's own word goes before a run.
func (n *node) match(tokens []token, visits *int) string {
	*visits++
	if len(tokens) == 0 {
		return n.event
	} else if *visits > mostVisits {
		return ""
	}
	if !tokens[0].value {
		if next := n.words[tokens[0].text]; next != nil {
			if event := next.match(tokens[1:], visits); event != "" {
				return event
			}
		}
	}
	for _, r := range n.runs {
		if event := r.match(tokens, visits); event != "" {
			return event
		}
	}
	return ""
}

func (r run) match(tokens []token, visits *int) string {
	for end, room := 1, r.words; end <= len(tokens); end++ {
		if !tokens[end-1].value {
			room--
		}
		if room < 0 {
			break
		} else if end < len(tokens) && tokens[end].value {
			continue
		}
		if event := r.next.match(tokens[end:], visits); event != "" {
			for i := range end {
				tokens[i].value = true
			}
			return event
		}
	}
	return ""
}

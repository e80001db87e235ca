package textlog

// Mining templates, by masking and then merging siblings. As in Drain (He et al. 2017), tokens that look like values are
// masked first. Messages that then differ only in one word, or in their few rarest, are siblings. Enough siblings
// make that place a value too. How many are enough depends on the words: "created" and "paid" are events, and names are data.

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	mostParts  = 200_000 // of all patterns that are mined
	mostRounds = 8
	mostRare   = 4 // words that are masked at once

	// So many different words make a value: after one of the nouns, where looks or grammar suggest a name, and anywhere.
	fewestNames, fewNames, manyNames = 3, 4, 10
)

// Words that a name is likely to follow.
var (
	nouns        = wordSet("user username account host hostname file package name named")
	prepositions = wordSet("for from by as of on at in")
)

// links are other small words that are never names.
var links = wordSet("to with is was not no after over")

func joins(word string) bool { return prepositions[word] || links[word] }

// outcomes holds words that tell what happened, and that do not end in -ed or -ing.
var outcomes = wordSet(`ok up down on off in out start stop begin end open close sent done paid lost found hit miss read write
	success successful failure error timeout complete ready idle busy active inactive login logout`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func tellsOutcome(word string) bool {
	word = strings.ToLower(word)
	return outcomes[word] || len(word) > 4 && (strings.HasSuffix(word, "ed") || strings.HasSuffix(word, "ing")) && !strings.ContainsAny(word, "._/:0123456789")
}

// A pattern is a message whose values are marks.
type pattern struct {
	parts []string // words and marks
	gaps  []string // the punctuation before each, and after the last
}

func newPattern(message string, tokens []token) pattern {
	var p pattern
	end := 0
	for _, t := range tokens {
		part := t.text
		if t.value {
			part = valueMark
		}
		p.parts, p.gaps = append(p.parts, part), append(p.gaps, message[end:t.start])
		end = t.start + len(t.text)
	}
	if len(tokens) == mostTokens {
		end = len(message)
	}
	p.gaps = append(p.gaps, message[end:])
	return p
}

func isMark(part string) bool { return part == valueMark || part == wordMark }

// key is the same for patterns that have the same words, and runs of values at the same places.
func (p pattern) key() string {
	var key strings.Builder
	for i, part := range p.parts {
		if !isMark(part) {
			key.WriteString(part + " ")
		} else if i == 0 || !isMark(p.parts[i-1]) {
			key.WriteString(wordMark + " ")
		}
	}
	return key.String()
}

// String returns the template as it is stored. A long list of values is cut short.
func (p pattern) String() string {
	const longestRun = 8
	var text strings.Builder
	run := 0
	for i, part := range p.parts {
		run++
		if !isMark(part) {
			run = 0
		}
		if run <= longestRun || part == wordMark {
			text.WriteString(p.gaps[i] + part)
		}
	}
	text.WriteString(p.gaps[len(p.parts)])
	return strings.Join(strings.Fields(text.String()), " ")
}

func (p pattern) masking(places []int) pattern {
	p.parts = slices.Clone(p.parts)
	for _, i := range places {
		p.parts[i] = wordMark
	}
	return p
}

// words returns the places of the words.
func (p pattern) words() (places []int) {
	for i, part := range p.parts {
		if !isMark(part) {
			places = append(places, i)
		}
	}
	return places
}

// enoughAt returns how many different words make a value of a part.
func (p pattern) enoughAt(i int) int {
	previous := ""
	if i > 0 {
		previous = strings.ToLower(p.parts[i-1])
	}
	switch {
	case nouns[previous]:
		return fewestNames
	case prepositions[previous], strings.ContainsAny(p.parts[i], "._-/:0123456789"), strings.ContainsAny(p.gaps[i], `='(`):
		return fewNames
	}
	return manyNames
}

// A miner gathers the patterns of messages.
type miner struct {
	patterns []pattern
	parts    int
	seen     map[string]bool
	tokens   []token
	key      []byte
}

func (m *miner) add(message string) {
	if m.seen == nil {
		m.seen = map[string]bool{}
	}
	m.tokens, m.key = tokenize(m.tokens[:0], message), m.key[:0]
	for i, t := range m.tokens {
		if !t.value {
			m.key = append(append(m.key, t.text...), ' ')
		} else if i == 0 || !m.tokens[i-1].value {
			m.key = append(m.key, wordMark+" "...)
		}
	}
	if !m.seen[string(m.key)] && m.parts < mostParts {
		m.parts += len(m.tokens)
		m.seen[string(m.key)] = true
		m.patterns = append(m.patterns, newPattern(message, m.tokens))
	}
}

// templates merges the patterns for as long as any have enough siblings, and returns them sorted.
func (m *miner) templates() (templates []string) {
	patterns := m.patterns
	for range mostRounds {
		merged := mergeSiblings(patterns)
		if len(merged) == len(patterns) {
			break
		}
		patterns = merged
	}
	for _, p := range patterns {
		templates = append(templates, p.String())
	}
	slices.Sort(templates)
	return slices.Compact(templates)
}

// A sibling is a pattern, and the places in which it differs from the others of its family.
type sibling struct {
	pattern int
	places  []int
}

// families returns the siblings under the key that masking gives them all.
func families(patterns []pattern) map[string][]sibling {
	uses := map[string]int{}
	for _, p := range patterns {
		for _, part := range p.parts {
			uses[part]++
		}
	}
	all := map[string][]sibling{}
	for n, p := range patterns {
		join := func(places []int) {
			key := p.masking(places).key()
			all[key] = append(all[key], sibling{n, places})
		}
		words := p.words()
		places := slices.DeleteFunc(slices.Clone(words), func(i int) bool { return tellsOutcome(p.parts[i]) || joins(p.parts[i]) })
		slices.SortStableFunc(places, func(i, j int) int { return uses[p.parts[i]] - uses[p.parts[j]] })
		join(nil)
		for i := range places {
			if len(words) > 1 {
				join(places[i : i+1])
			}
			if i > 0 && i < mostRare && 2*(i+1) <= len(words) {
				join(places[:i+1])
			}
		}
	}
	return all
}

// mergeSiblings is one round, in which the largest families go first.
func mergeSiblings(patterns []pattern) (merged []pattern) {
	all := families(patterns)
	maps.DeleteFunc(all, func(_ string, family []sibling) bool { return len(family) < 2 })
	keys := slices.SortedFunc(maps.Keys(all), func(a, b string) int { return cmp.Or(len(all[b])-len(all[a]), strings.Compare(a, b)) })
	taken := make([]bool, len(patterns))
	for _, key := range keys {
		family := slices.DeleteFunc(all[key], func(s sibling) bool { return taken[s.pattern] })
		if !areEnough(family, patterns) {
			continue
		}
		var widest pattern
		for _, s := range family {
			taken[s.pattern] = true
			widest = widen(widest, patterns[s.pattern].masking(s.places))
		}
		merged = append(merged, widest)
	}
	for n, p := range patterns {
		if !taken[n] {
			merged = append(merged, p)
		}
	}
	return merged
}

// A place is a run of values in a family's key.
type place struct {
	words  map[string]int // that siblings have there, with how many do
	worded int            // the siblings that have any
	valued bool           // one has values there already
	enough int            // different words
}

// areEnough reports whether each place at which a family's words are masked holds data.
func areEnough(family []sibling, patterns []pattern) bool {
	var places []place
	for _, s := range family {
		p := patterns[s.pattern]
		masked, n := p.masking(s.places), 0
		for i := 0; i < len(p.parts); {
			end, _ := runAt(masked.parts, i)
			if isMark(masked.parts[i]) {
				if n == len(places) {
					places = append(places, place{words: map[string]int{}, enough: manyNames})
				}
				places[n].add(p, i, end)
				n++
			}
			i = end
		}
	}
	return len(family) > 1 && !slices.ContainsFunc(places, place.isFixed)
}

// add takes what a pattern has from one part up to another.
func (c *place) add(p pattern, start, end int) {
	words := slices.DeleteFunc(slices.Clone(p.parts[start:end]), isMark)
	if len(words) == 0 {
		c.valued = true
		return
	}
	c.worded++
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		c.words[word]++
	}
	if len(words) == 1 && len(p.words()) > 2 {
		c.enough = min(c.enough, p.enoughAt(start+slices.Index(p.parts[start:], words[0])))
	}
}

// isFixed reports whether the place has too few words to be a value, or one that most siblings share.
func (c place) isFixed() bool {
	for _, count := range c.words {
		if count > 1 && 2*count > c.worded {
			return true
		}
	}
	return c.worded > 0 && min(len(c.words), c.worded) < c.enough && !(c.valued && c.enough < manyNames)
}

// widen returns a pattern with room in each run of values for as many words as either of two has, which share a key.
func widen(a, b pattern) pattern {
	if a.parts == nil {
		return b
	}
	var wide pattern
	for i, j := 0, 0; i < len(a.parts); {
		endA, wordsA := runAt(a.parts, i)
		endB, wordsB := runAt(b.parts, j)
		if wordsB > wordsA {
			wide.parts, wide.gaps = append(wide.parts, b.parts[j:endB]...), append(wide.gaps, b.gaps[j:endB]...)
		} else {
			wide.parts, wide.gaps = append(wide.parts, a.parts[i:endA]...), append(wide.gaps, a.gaps[i:endA]...)
		}
		i, j = endA, endB
	}
	wide.gaps = append(wide.gaps, a.gaps[len(a.parts)])
	return wide
}

// runAt returns the end of the word or the run of marks that starts at a place, and how many words the run may hold.
func runAt(parts []string, start int) (end, words int) {
	for end = start; end < len(parts) && isMark(parts[end]); end++ {
		if parts[end] == wordMark {
			words++
		}
	}
	return max(end, start+1), words
}

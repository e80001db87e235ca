package pomdp

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A scanner divides a file into words, colons and asterisks. Line ends mean nothing, except to end a comment.
type scanner struct {
	word string // the next one, or "" at the end
	line int    // of that word, or of the last
	rest string
}

func newScanner(text string) scanner {
	s := scanner{line: 1, rest: strings.TrimPrefix(text, "\uFEFF")}
	s.take()
	return s
}

// take returns the next word, and moves on.
func (s *scanner) take() string {
	taken, lines := s.word, 0
	for {
		trimmed := strings.TrimLeftFunc(s.rest, unicode.IsSpace)
		lines += strings.Count(s.rest[:len(s.rest)-len(trimmed)], "\n")
		s.rest = trimmed
		if !strings.HasPrefix(s.rest, "#") {
			break
		}
		s.rest = s.rest[until(s.rest, func(r rune) bool { return r == '\n' || r == '\r' }):]
	}
	s.word = ""
	if s.rest != "" {
		end := max(1, until(s.rest, func(r rune) bool { return r == ':' || r == '*' || r == '#' || unicode.IsSpace(r) }))
		s.word = s.rest[:end]
		s.rest = s.rest[end:]
		s.line = s.line + lines
	}
	return taken
}

func until(text string, ends func(rune) bool) int {
	if end := strings.IndexFunc(text, ends); end >= 0 {
		return end
	}
	return len(text)
}

// accept takes the next word if it is the given one.
func (s *scanner) accept(word string) bool {
	found := s.word == word
	if found {
		s.take()
	}
	return found
}

// atEntry reports whether a list has ended: the file has, or another entry begins.
func (s scanner) atEntry() bool {
	first := s.take()
	if first == "start" && slices.Contains([]string{"include", "exclude"}, s.word) {
		s.take()
	}
	return first == "" || first == ":" || s.word == ":"
}

// unexpected says that the next word is not what has to come.
func (s *scanner) unexpected(wanted string, args ...any) error {
	found := "the end of the file"
	if s.word != "" {
		found = fmt.Sprintf("%.40q", s.word)
	}
	return fmt.Errorf("expected %s, and found %s", fmt.Sprintf(wanted, args...), found)
}

// number takes a number from low to high. It reports false, and takes nothing, if none comes next.
func (s *scanner) number(low, high float64) (float64, bool) {
	ahead := *s
	word := ahead.take()
	if word == "-" || word == "+" {
		word += ahead.take()
	}
	x, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(x) || x < low || x > high {
		return 0, false
	}
	*s = ahead
	return x, true
}

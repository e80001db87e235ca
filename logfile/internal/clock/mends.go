package clock

import (
	"regexp"
	"strings"
)

// mends rewrite, in this order, what people write and [time.Parse] refuses.
var mends = []mend{
	replacing(`[\x{a0}\x{202f}]`, " "),
	replacing(`^[\['](.*)[\]']$`, "$1"),
	replacing(` ?(\[[\w/+-]+\]|\([\pL ]+\)|\b[A-Z][a-z]+/[A-Z][\w/]+)$`, ""), // Europe/Berlin
	replacing(`^(\d{4}-\S+)/\d{4}-\S+$`, "$1"),                               // an interval
	replacing(`(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +`, ""),
	replacing(`^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일] ?`, "$1-$2-$3 "),
	replacing(`(\d)(?:st|nd|rd|th)\b`, "$1"),
	replacing(` (?:@|at|-|de|um|à) `, " "),
	{pattern: regexp.MustCompile(`\pL{3,}\.?`), rewrite: englishMonth},
	replacing(`(?i)\b([ap])\. ?m\.?`, "${1}m"),
	replacing(`^(\pL{3} +\d\d?) (\d\d:\S+(?: [A-Z]{3,5})?) (\d{4})$`, "$1 $3 $2"), // as from date(1)
	replacing(`^(\d\d?:[\d:.]+(?: ?[AP]M)?),? (\d+[-/.]\w+[-/.]\d+)$`, "$2 $1"),
	replacing(`(\d:\d\d:\d\d):(\d{3})\b`, "$1.$2"),
	replacing(`^(\d{14})(\d{3})$`, "$1.$2"),
	replacing(`(?:GMT|UTC) ?([+-]\d\d)`, "$1"),
	replacing(`(?:GMT|UTC) ?([+-])(\d)\b`, "${1}0$2"),
	replacing(`(^|\d[ T])24(:|$)`, "${1}00$2").adding(secondsADay),
	replacing(`(\d:\d\d):60`, "$1:59").adding(1),
}

// A mend rewrites the matches of a pattern.
type mend struct {
	pattern *regexp.Regexp
	with    string
	rewrite func(match string) string // or nil, to go by with
	seconds float64                   // are added to what is then read
}

func replacing(pattern, with string) mend {
	return mend{pattern: regexp.MustCompile(pattern), with: with}
}

func (m mend) adding(seconds float64) mend {
	m.seconds = seconds
	return m
}

func (m *mend) apply(text string) string {
	if m.rewrite != nil {
		return m.pattern.ReplaceAllStringFunc(text, m.rewrite)
	}
	return m.pattern.ReplaceAllString(text, m.with)
}

// A mendSet has a bit for each of the mends.
type mendSet uint32

const allMends = ^mendSet(0)

// apply returns the mended text, the mends that changed it, and their seconds.
func (set mendSet) apply(text string) (mended string, used mendSet, seconds float64) {
	for i := 0; i < len(mends) && set>>i != 0; i++ {
		if set&(1<<i) == 0 {
			continue
		}
		if changed := mends[i].apply(text); changed != text {
			text = strings.TrimSpace(changed)
			used |= 1 << i
			seconds += mends[i].seconds
		}
	}
	return text, used, seconds
}

// monthNames has for each month its short English name, and then others in English, German, French, Spanish,
// Italian, Portuguese and Dutch.
var monthNames = []string{
	"Jan januar jän jänner janv janvier ene enero gen gennaio janeiro januari",
	"Feb februar févr février febrero febbraio fev fevereiro februari",
	"Mar mär märz mrz mars marzo março mrt maart",
	"Apr avr avril abr abril aprile",
	"May mai mayo mag maggio maio mei",
	"Jun juni juin junio giu giugno junho",
	"Jul juli juil juillet julio lug luglio julho",
	"Aug août ago agosto augustus",
	"Sep sept septembre septiembre set settembre setembro",
	"Oct okt oktober octobre octubre ott ottobre out outubro",
	"Nov novembre noviembre novembro",
	"Dec dez dezember déc décembre dic diciembre dicembre dezembro",
}

var months = func() map[string]string {
	english := map[string]string{}
	for _, line := range monthNames {
		for name := range strings.FieldsSeq(strings.ToLower(line)) {
			english[name] = line[:3]
		}
	}
	return english
}()

func englishMonth(word string) string {
	if english, ok := months[strings.ToLower(strings.TrimSuffix(word, "."))]; ok {
		return english
	}
	return word
}

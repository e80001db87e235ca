package shape

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/piaget/piaget/logfile/internal/table"
)

// A naming matches the names that exports give to one kind of column, whatever their case and punctuation.
type naming struct{ pattern *regexp.Regexp }

func names(pattern string) naming { return naming{regexp.MustCompile(`^(` + pattern + `)$`)} }

func (n naming) has(name string) bool {
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, table.Key(name))
	return n.pattern.MatchString(letters)
}

var (
	tagNames = names(`(tag|field|entity|metric|variable|var|point|datapoint|signal|channel|parameter|param|series|statistic|measure|pipoint|register)` +
		`(name|id|path|key|index)?|fqn|nodeid|topic|messstelle`)
	// vagueTagNames are taken for a tag's only beside a column that is plainly a value.
	vagueTagNames = names(`(sensor|item|attribute|property|measurement|quantity|object|reading)(name|id|type)?|name|key|path`)
	// numberedNames are taken for a tag's even if the tags are numbers.
	numberedNames = names(`tag(name)?|channel|sensor|register|.*(id|index|key)`)
	valueNames    = names(`(tag|v|int|float|double|real|string|str|text|bool|boolean|long|num|numeric|raw|sensor|point|metric|var|measure|measured|present)?(value|val)` +
		`(int|float|double|string|text|bool|num|numeric)?|v|reading|wert|messwert|valeur|valor|valore|waarde`)
	// vagueValueNames are taken for a value's only beside a column that is plainly a tag.
	vagueValueNames = names(`state|payload|data|measurement|mean|avg|average`)
	qualityNames    = names(`(opc|tag|data|value)?quality(code|detail|flag|id)?|q|status(code)?|dataintegrity|(is)?good|(is)?valid|validity|questionable`)
	// asideNames tell of a reading, and are none.
	asideNames = names(`|(eng|engineering)?units?|uom|unitofmeasure(ment)?|unitsabbreviation|description|descriptor|friendlyname|(data|value)?type|` +
		`id|index|unnamed\d+|row(id|number)?|result|table|start|stop|substituted|annotated|annotations?|ww\w+|.*(time|timestamp|date)(ms|utc)?|last(updated|changed|reported)`)
	deviceNames = names(`(device|machine|asset|equipment|host|meter|turbine|inverter|vehicle|engine|logger|station|thermostat)(name|id|no|nr|number)?|` +
		`(unit|node|site|sensor|plant|building|room|zone)(name|id|no|nr|number)|serial(number|no)?|mac|deveui`)
	// vagueDeviceNames are taken for a device's only if the times bear that out.
	vagueDeviceNames = names(`unit|node|site|sensor|plant|building|room|zone|location|line|source|server|instance|name|measurement|.*id`)
	// eventNames hold what happens, which does not last.
	eventNames = names(`(event|activity|action|input|command|cmd|operation|op|response|output|symbol|concept|message|msg|comment|note|reward|terminated|truncated)s?(name|type|id)?`)
	// statusWords are values that last.
	statusWords = names(`on|off|true|false|yes|no|open|closed?|auto(matic)?|manual|hand|idle|run(ning)?|stop(ped)?|standby|(in)?active|(en|dis)abled|normal|ok|` +
		`low|high|heat(ing)?|cool(ing)?|(un)?occupied|ein|aus`)
	// changeClocks say that a row is written only when its value changes.
	changeClocks = names(`last(changed|updated)(ts)?`)

	// absences are how Home Assistant and PI write that there is no value.
	absences = map[string]bool{
		"": true, "unavailable": true, "unknown": true, "null": true, "NULL": true, "(null)": true,
		"Bad": true, "Bad Input": true, "No Data": true, "I/O Timeout": true, "Comm Fail": true, "Intf Shut": true,
		"Pt Created": true, "Calc Failed": true, "Scan Off": true, "Not Connect": true, "Arc Off-line": true,
	}
)

package command

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/piaget/piaget/world"
)

const exampleGreeting = `{"piaget": 1, "actions": ["a", "b"], "sensors": {"output": "symbol"}}`

// A dialect is what a greeting settles: the world's spec, and how its messages spell that.
type dialect struct {
	spec    world.Spec
	sensors map[string]int
	// keys has the effectors' names in JSON, or is nil if an action is a bare value.
	keys []string
	// choices has each effector's values as the greeting spelled them, so that 1 is not sent as "1".
	choices [][]string
	// masks has what the greeting said of each sensor that is one. The actions may come after it.
	masks map[int]jsontext.Value
}

func parseGreeting(line []byte) (dialect, error) {
	// Only an answer shows that an episode can terminate, and by then a learner has its columns.
	d := dialect{spec: world.Spec{Terminates: true}, sensors: map[string]int{}, masks: map[int]jsontext.Value{}}
	line = bytes.TrimPrefix(line, []byte("\uFEFF"))
	fields := map[string]string{}
	if err := eachField(line, func(name string, value jsontext.Value) error {
		fields[name] = string(value)
		return nil
	}); err != nil {
		return d, err
	}
	if err := readRefusal(jsontext.Value(fields["error"])); err != nil {
		return d, err
	}
	for _, name := range []string{"piaget", "actions", "sensors"} {
		if fields[name] == "" {
			return d, fmt.Errorf("%q is missing; the first line should be like %s", name, exampleGreeting)
		}
	}
	if fields["piaget"] != "1" {
		return d, errors.New(`this piaget speaks only version 1 of the protocol, "piaget": 1`)
	}
	if err := eachMember(line, d.readField); err != nil {
		return d, err
	}
	if err := d.readMasks(); err != nil {
		return d, err
	}
	if len(d.spec.Sensors) == 0 && !d.spec.Reward {
		return d, errors.New(`there is no sensor and no reward to learn; name what the world shows under "sensors"`)
	}
	return d, d.spec.Validate()
}

func (d *dialect) readField(name string, value jsontext.Value) (err error) {
	switch name {
	case "piaget", "info":
	case "actions":
		err = d.readActions(value)
	case "sensors":
		if !isObject(value) {
			return errors.New(`"sensors" must be an object, such as {"distance": "number", "seen": "symbol"}`)
		}
		err = eachMember(value, d.readSensor)
	case "reward":
		d.spec.Reward, err = flag(name, value)
	case "terminates":
		d.spec.Terminates, err = flag(name, value)
	case "resets":
		resets, err := flag(name, value)
		d.spec.SingleReset = !resets
		return err
	case "discount":
		d.spec.Discount, err = number(name, value)
	case "source":
		d.spec.Description.Source, err = text(value)
	default:
		err = fmt.Errorf("%q is unknown; the fields are piaget, actions, sensors, reward, terminates, resets, discount, source and info", name)
	}
	return err
}

func (d *dialect) readActions(value jsontext.Value) error {
	if value.Kind() == '[' {
		return d.readEffector(world.Action, value)
	} else if !isObject(value) {
		return errors.New(`"actions" must be a list, such as ["run", "crawl"], or an object of effectors`)
	}
	err := eachMember(value, func(name string, value jsontext.Value) error {
		d.keys = append(d.keys, quoted(name))
		return d.readEffector(name, value)
	})
	if len(d.spec.Effectors) == 1 {
		d.spec.Effectors[0].Name = world.Action
	}
	return err
}

func (d *dialect) readEffector(name string, value jsontext.Value) (err error) {
	effector := world.Effector{Name: name}
	var choices []string
	switch value.Kind() {
	case '[':
		effector.Values, choices, err = readValues(value)
	case '{':
		effector.Low, effector.High, err = readBounds(value)
	default:
		if kind, _ := text(value); kind != "id" {
			err = errBounds
		}
		effector = world.Ids(name, "id")
		for _, id := range effector.Values {
			choices = append(choices, `"`+id+`"`)
		}
	}
	if err != nil {
		return fmt.Errorf("effector %q: %w", name, err)
	}
	d.spec.Effectors, d.choices = append(d.spec.Effectors, effector), append(d.choices, choices)
	return nil
}

var errBounds = errors.New(`give a list of values, "id", or rising bounds such as {"low": 0, "high": 2}`)

func readBounds(object jsontext.Value) (low, high float64, err error) {
	err = eachMember(object, func(name string, value jsontext.Value) (err error) {
		switch name {
		case "low":
			low, err = number(name, value)
		case "high":
			high, err = number(name, value)
		default:
			err = errBounds
		}
		return err
	})
	if err == nil && low >= high {
		err = errBounds
	}
	return low, high, err
}

// readValues returns a list's values as text, and as JSON.
func readValues(list jsontext.Value) (values, spellings []string, err error) {
	err = eachMember(list, func(_ string, value jsontext.Value) error {
		symbol, err := text(value)
		values, spellings = append(values, symbol), append(spellings, string(value))
		return err
	})
	if err == nil && len(values) == 0 {
		err = errors.New("the list of values is empty")
	}
	return values, spellings, err
}

func (d *dialect) readSensor(name string, value jsontext.Value) error {
	sensor := world.Sensor{Name: name}
	switch kind, _ := text(value); {
	case kind == "number" || kind == "symbol":
		sensor.Number = kind == "number"
	case value.Kind() == '[':
		values, spellings, err := readValues(value)
		if err != nil {
			return fmt.Errorf("sensor %q: %w", name, err)
		}
		sensor.Values, sensor.Number = values, true
		for _, spelling := range spellings {
			sensor.Number = sensor.Number && jsontext.Value(spelling).Kind() == '0'
		}
	case isObject(value):
		sensor.Values = []string{"false", "true"}
		d.masks[len(d.spec.Sensors)] = value.Clone()
	default:
		return fmt.Errorf(`sensor %q must be "number", "symbol" or a list of its values`, name)
	}
	d.sensors[name] = len(d.spec.Sensors)
	d.spec.Sensors = append(d.spec.Sensors, sensor)
	return nil
}

// readMasks reads {"allows": VALUE}, or {"allows": {EFFECTOR: VALUE}} where the actions are an object.
func (d *dialect) readMasks() error {
	for _, i := range slices.Sorted(maps.Keys(d.masks)) {
		var masks []world.Mask
		note := func(effector int, value jsontext.Value) error {
			symbol, err := text(value)
			masks = append(masks, world.Mask{Effector: effector, Value: symbol})
			return err
		}
		err := eachMember(d.masks[i], func(field string, allowed jsontext.Value) error {
			switch {
			case field != "allows":
				return errors.ErrUnsupported
			case d.keys == nil || !isObject(allowed):
				return note(0, allowed)
			}
			return eachMember(allowed, func(name string, value jsontext.Value) error {
				return note(slices.Index(d.keys, quoted(name)), value)
			})
		})
		if err != nil || len(masks) != 1 {
			return fmt.Errorf(`sensor %q must be "number", "symbol", a list of its values, or a mask such as {"allows": "run"}`, d.spec.Sensors[i].Name)
		}
		d.spec.Sensors[i].Mask = &masks[0]
	}
	return nil
}

func quoted(name string) string {
	key, _ := jsontext.AppendQuote(nil, name) // it came from valid JSON
	return string(key)
}

package gist

// This file reads and writes a gist as JSON. docs/model-file.md describes the format.

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/piaget/piaget/internal/schema"
)

// A storedGist has its regions under the file's own names.
type storedGist struct {
	knowledge
	Root    *storedRegion   `json:"regions"`
	Proven  *storedRegion   `json:"proven,omitempty"`
	Earlier []*storedRegion `json:"earlier,omitempty"`
}

type storedRegion struct {
	Cut  *schema.Cut   `json:"cut,omitempty"`
	Pass *storedRegion `json:"pass,omitempty"`
	Fail *storedRegion `json:"fail,omitempty"`
	leaf
}

func store(r *region) *storedRegion {
	if r == nil {
		return nil
	}
	return &storedRegion{r.Test, store(r.Yes), store(r.No), r.Leaf}
}

func (s *storedRegion) region() *region {
	if s == nil {
		return nil
	}
	return &region{Test: s.Cut, Yes: s.Pass.region(), No: s.Fail.region(), Leaf: s.leaf}
}

// MarshalJSON writes the gist with the experience that a learner needs to go on from it.
func (g *Gist) MarshalJSON() ([]byte, error) {
	stored := storedGist{knowledge: g.k, Root: store(g.k.Root), Proven: store(g.k.Proven)}
	for _, version := range g.k.Earlier {
		stored.Earlier = append(stored.Earlier, store(version))
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reads what [Gist.MarshalJSON] wrote, and refuses a gist that does not hold together.
func (g *Gist) UnmarshalJSON(text []byte) error {
	var stored storedGist
	if err := json.Unmarshal(text, &stored); err != nil {
		return err
	}
	k := stored.knowledge
	k.Root, k.Proven = stored.Root.region(), stored.Proven.region()
	for _, version := range stored.Earlier {
		k.Earlier = append(k.Earlier, version.region())
	}
	if err := k.link(); err != nil {
		return err
	}
	g.k = k
	return nil
}

// WithoutTrials returns the gist without the trials and experiments that it and its steps remember.
// It can be followed, described and transferred as before.
func (g *Gist) WithoutTrials() *Gist {
	k := g.k.clone()
	k.Arms, k.Memory = nil, nil
	for i, c := range k.Controllers {
		if c.Step != nil {
			k.Controllers[i].Step = &Step{c.Step.Name, c.Step.Gist.WithoutTrials()}
		}
	}
	return &Gist{k}
}

// packed numbers are written as deflated float64s in base64, which keeps NaN and every bit.
type packed []float64

func (p packed) MarshalText() ([]byte, error) {
	var deflated bytes.Buffer
	packer, err := flate.NewWriter(&deflated, flate.BestSpeed)
	if err == nil {
		err = errors.Join(binary.Write(packer, binary.LittleEndian, []float64(p)), packer.Close())
	}
	return base64.StdEncoding.AppendEncode(nil, deflated.Bytes()), err
}

func (p *packed) UnmarshalText(text []byte) error {
	const mostBytes = 256 << 20 // far more than one trial holds
	raw, err := io.ReadAll(io.LimitReader(flate.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(text))), mostBytes))
	if err != nil || len(raw) == mostBytes {
		return errors.New("a gist's experience is garbled")
	}
	*p = make(packed, len(raw)/8)
	_, err = binary.Decode(raw, binary.LittleEndian, []float64(*p))
	return err
}

type trialFile struct {
	Features    packed `json:"features"`
	Controllers packed `json:"controllers"`
	Rewards     packed `json:"rewards"`
	End         ending `json:"end"`
}

func (t *trial) MarshalJSON() ([]byte, error) {
	file := trialFile{Features: t.features, Rewards: t.rewards, End: t.end}
	for _, c := range t.controllers {
		file.Controllers = append(file.Controllers, float64(c))
	}
	return json.Marshal(file)
}

func (t *trial) UnmarshalJSON(text []byte) error {
	var file trialFile
	err := json.Unmarshal(text, &file)
	*t = trial{features: file.Features, rewards: file.Rewards, end: file.End}
	for _, c := range file.Controllers {
		t.controllers = append(t.controllers, uint16(c))
	}
	return err
}

// link checks decoded knowledge, and fills in what the file leaves out.
func (k *knowledge) link() error {
	if k.Limit < 1 || k.Trials < 0 || len(k.Effectors) == 0 || slices.ContainsFunc(k.Controllers, k.badController) {
		return errors.New("a gist's limits or controllers are unusable")
	}
	if k.PlannedOn != nil && !k.PlannedOn.Valid() {
		return errors.New("a gist's dynamics read a column that does not exist")
	}
	if _, sound := k.recalled(); !sound {
		return errors.New("a gist recalls a sensor that does not exist")
	}
	badVersion := func(r *region) bool { return !r.Valid(k.soundCut, k.linkState) }
	if !k.soundSums() || badVersion(k.Root) || slices.ContainsFunc(k.Earlier, badVersion) || k.Proven != nil && badVersion(k.Proven) || !k.linkMaps(k.Dynamics) {
		return errors.New("a gist's regions name a sensor or controller that does not exist")
	}
	states := numberStates(k.Root)
	for _, state := range states {
		if slices.ContainsFunc(state.Leaf.Schema.Arcs, func(a Arc) bool { return a.To < Timeout || a.To >= len(states) }) {
			return errors.New("a gist's arc leads to a state that does not exist")
		}
	}
	badRow := func(row packed) bool { return len(row) != k.width() }
	badResult := func(r result) bool {
		return len(r.Rows) == 0 || slices.ContainsFunc(r.Rows, badRow) || r.Handback != nil && badRow(r.Handback) || r.Before != nil && badRow(r.Before)
	}
	badArm := func(a arm) bool {
		return !within(a.From, k.Controllers) || !within(a.To, k.Controllers) || slices.ContainsFunc(a.Results, badResult)
	}
	if slices.ContainsFunc(k.Arms, badArm) || slices.ContainsFunc(k.Memory, func(t *trial) bool { return !k.linkTrial(t) }) {
		return errors.New("a gist's experience is garbled")
	}
	return nil
}

func within[T any](i int, all []T) bool { return i >= 0 && i < len(all) }

func (k *knowledge) badController(c controller) bool {
	if c.Step != nil {
		return c.Step.Gist == nil || c.Parts != nil || k.Composed
	}
	return !slices.EqualFunc(c.Parts, k.Effectors, func(p part, e effector) bool { return p.isParameter() == (e.Whole != nil) })
}

func (k *knowledge) linkState(state leaf) bool {
	soonest := state.Schema.Soonest
	return within(state.Controller, k.Controllers) && k.linkMaps(state.Schema.Maps) && (soonest == nil || soonest.Feature >= 0 && soonest.Feature < k.width())
}

func (k *knowledge) soundCut(cut schema.Cut) bool {
	if !within(cut.Feature, k.Sensors) {
		return false
	}
	s := k.source(cut.Feature)
	return cut.Symbol != s.Number && (s.Number || within(int(cut.Threshold), s.Symbols))
}

func (k *knowledge) linkMaps(maps []Map) bool {
	for i, m := range maps {
		maps[i].feature = k.sensor(m.Sensor)
		if maps[i].feature < 0 {
			return false
		}
	}
	return true
}

func (k *knowledge) linkTrial(t *trial) bool {
	if t == nil || t.ticks() == 0 || t.end < timedOut || t.end > reachedGoal {
		return false
	}
	t.width = k.width()
	return len(t.features) == (t.ticks()+1)*t.width && len(t.rewards) == t.ticks() && t.ticks() <= k.Horizon &&
		within(int(slices.Max(t.controllers)), k.Controllers) && !math.IsNaN(0*mean(t.rewards))
}

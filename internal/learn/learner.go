// Package learn is the loop of learning. It remembers steps, and at growing intervals has the searches improve
// the model that it holds.
package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/ending"
	"github.com/piaget/piaget/internal/explain"
	"github.com/piaget/piaget/internal/hidden"
	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/model"
	"github.com/piaget/piaget/internal/payload"
	"github.com/piaget/piaget/rule"
)

// Options adjust a [Learner]. The zero value suits most uses.
type Options struct {
	// Setting chooses the method. If empty it is the default, or that of the model that a learner goes on from.
	Setting Setting
	// Noise declares the share of results that are recorded wrongly, from 0 to below 0.5. At 0 a single
	// counterexample leads to a new distinction, as in the CALM paper. If nil, noise is estimated.
	Noise *float64
	// MaxHidden is the limit on hidden elements, past which a result is called unpredictable.
	// Zero means 256, or 4 under [PaperSetting], and a negative number none.
	MaxHidden int
	// Memory is the most steps that are remembered. Zero means 262,144, or fewer if there are more
	// than 32 columns. That grows up to 16 times where a large machine needs it.
	Memory int
	// Seed picks the random starts of the search.
	Seed uint64
	// Journal, if not nil, is told of each change to the model's structure.
	Journal func(Change)
}

// lasting returns the options that stay with a model.
func (o Options) lasting() model.Settings {
	return model.Settings{Paper: o.Setting == PaperSetting, Noise: o.Noise, MaxHidden: o.MaxHidden, Memory: o.Memory}
}

// A Learner builds a [Model] from steps, one at a time.
//
// It remembers steps as they come, and reflects on them at growing intervals. So a model is at hand
// throughout, and the time taken grows in step with the number of steps.
type Learner struct {
	options      Options
	layout       experience.Layout
	vocabularies []*experience.Vocabulary // inputs, then outputs
	memory       *experience.Memory
	capacity     int // of the memory, in steps
	theory       *hidden.Theory
	laws         *measure.Laws
	data         *payload.Rules      // or nil
	complete     *knowledge          // the latest whose laws have all their envelopes, or nil
	gist         *gist.Gist          // of the model that it goes on from, to be handed on
	accepted     []rule.Acceptance   // likewise
	names        []explain.GivenName // likewise
	hasTask      bool
	task         model.Task
	scorer       scorer
	census       model.Census
	published    *published     // or nil, under the default setting
	adviser      Adviser        // or nil
	unadvised    *hidden.Theory // what the learner found itself, while the theory follows advice

	// The number of steps: in all, that were inherited, that have been scored, at the last reflection,
	// and at the last thorough one.
	steps, inherited, scored, reflected, settled int
	moved                                        bool // to another system, where the first steps matter as much as for a new learner
	values                                       []experience.Value
	measures                                     []float64
}

// NewLearner returns a learner that knows nothing yet.
func NewLearner(layout experience.Layout, options Options) (*Learner, error) {
	if err := layout.Validate(); err != nil {
		return nil, err
	}
	columns := len(layout.Columns())
	blank := &model.Model{
		Layout: layout.Clone(),
		Theory: hidden.NewTheory(hidden.Frame{Inputs: len(layout.Inputs), Outputs: len(layout.Outputs)}),
		Memory: &experience.Table{Columns: make([][]experience.Value, columns)},
	}
	for range columns {
		blank.Vocabularies = append(blank.Vocabularies, &experience.Vocabulary{})
	}
	return Resume(blank, options)
}

// Resume returns a learner that goes on from the model, which it leaves as it is. Its first step
// starts a new episode. Setting, Noise, MaxHidden and Memory are the model's unless the options set them.
func Resume(m *model.Model, options Options) (*Learner, error) {
	if err := m.CheckSteps(); err != nil {
		return nil, err
	}
	options.Setting = cmp.Or(options.Setting, SettingOf(m))
	options.Noise = cmp.Or(options.Noise, m.Settings.Noise)
	if options.Noise != nil {
		options.Noise = new(*options.Noise)
	}
	options.MaxHidden = cmp.Or(options.MaxHidden, m.Settings.MaxHidden)
	options.Memory = cmp.Or(options.Memory, m.Settings.Memory)
	if err := cmp.Or(options.Setting.Validate(), options.lasting().Validate()); err != nil {
		return nil, err
	}
	var complete *knowledge
	if m.Laws != nil {
		complete = &knowledge{m.Theory, m.Laws, m.Data.AllGuards()}
	}
	l := &Learner{
		complete:     complete,
		options:      options,
		layout:       m.Layout,
		vocabularies: cloneVocabularies(m.Vocabularies),
		memory:       experience.NewMemory(m.Memory),
		capacity:     cmp.Or(options.Memory, defaultCapacity(len(m.Vocabularies), m.Memory.Len())),
		theory:       m.Theory,
		laws:         m.Laws,
		data:         m.Data,
		census:       m.Census,
		measures:     make([]float64, len(m.Vocabularies)),
		gist:         m.Gist,
		accepted:     m.Accepted,
		names:        m.Names,
		task:         m.Task,
		steps:        m.Steps,
		inherited:    m.Steps,
		scored:       m.Steps,
		reflected:    m.Steps,
	}
	if options.Setting == PaperSetting {
		if err := l.startPublished(m); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// Observe gives the learner one more step. It keeps none of the step's slices.
//
// Now and then this takes a while, as the learner reflects. If ctx is done it cuts that short,
// and loses no step by it.
func (l *Learner) Observe(ctx context.Context, step experience.Step) error {
	if err := model.CheckShape(l.layout, step); err != nil {
		return err
	}
	if err := l.checkPublished(step); err != nil {
		return err
	}
	l.revise(step.Revised)
	l.values = l.values[:0]
	crowded := false // a column has just run out of symbols, and is a measurement or data
	for _, symbols := range [...][]string{step.Inputs, step.Outputs} {
		for _, symbol := range symbols {
			c := len(l.values)
			if l.memory.Measured(c) {
				l.measures[c] = explain.ParseNumber(symbol)
				l.values = append(l.values, experience.Value(l.laws.Band(c, l.measures[c])))
				continue
			}
			if l.data.Of(c) != nil {
				l.values = append(l.values, experience.Missing) // until it is encoded
				continue
			}
			known := l.vocabularies[c].Len()
			l.values = append(l.values, l.vocabularies[c].Add(symbol))
			if l.values[c] == experience.Unseen {
				return fmt.Errorf("column %q has more than %d distinct values: leave it out, or group its values", l.layout.Columns()[c], experience.MaxValues)
			}
			crowded = crowded || known == experience.MaxValues-1 && l.vocabularies[c].Len() > known
		}
	}
	if step.Gap {
		l.memory.Skip(step.Episode)
		l.census.NoteGap(step)
	}
	if !model.BlankReset(step) || l.memory.Begun(step.Episode) || step.Last { // an empty episode counts
		l.steps++
		l.memory.Add(step, l.steps, l.values, l.measures)
		l.published.observe(step, l.steps, l.values)
	}
	if step.Last {
		l.memory.End(step.Episode, step.Truncated)
	}
	if l.due() && (ctx.Err() == nil || l.laws == nil) || l.full() || crowded {
		l.reflect(ctx, false)
	}
	return nil
}

// EndEpisodes ends every episode, as the end of a log does.
func (l *Learner) EndEpisodes() {
	l.memory.EndIdle(l.steps)
	l.published.endEpisodes()
}

// Model reflects on any steps that are still new, and returns what has been learned. If ctx is done
// it returns soon, with a model no worse than the last one: steps that it has not learned from are remembered.
func (l *Learner) Model(ctx context.Context) *model.Model {
	if l.steps > l.settled && (ctx.Err() == nil || l.laws == nil) {
		l.reflect(ctx, true)
	}
	if ctx.Err() == nil {
		l.settled = l.steps
	} else if l.complete != nil {
		l.adopt(*l.complete)
	}
	return l.Sketch()
}

// Sketch returns the rules of the last reflection with all the steps so far. It is quick, and leaves
// the learner as it is.
func (l *Learner) Sketch() *model.Model {
	memory := l.data.Encode(l.log())
	theory := l.theory
	if l.published != nil { // which has changed with each step
		theory = l.published.Theory(model.Sizes(l.vocabularies))
	}
	return &model.Model{
		Layout:       l.layout,
		Vocabularies: cloneVocabularies(l.vocabularies),
		Settings:     l.options.lasting(),
		Theory:       theory,
		Laws:         l.laws,
		Data:         l.data,
		Endings:      ending.Learn(memory, len(l.layout.Inputs)),
		Gist:         l.gist,
		Accepted:     l.accepted,
		Names:        l.names,
		Task:         l.task,
		Memory:       memory,
		Census:       l.census.With(memory, l.wording()),
		Steps:        l.steps,
	}
}

// crowded reports whether some column has run out of symbols.
func (l *Learner) crowded() bool {
	return slices.Contains(model.Sizes(l.vocabularies), experience.MaxValues)
}

// due reports whether it is time to reflect: often at first, then each time this learner's steps have
// quadrupled. Where noise is declared absent, early counterexamples are taken up at once.
func (l *Learner) due() bool {
	const early = 64
	known := l.reflected - l.inherited
	interval := 3 * known
	switch strict := l.options.Noise != nil && *l.options.Noise == 0; {
	case l.inherited > 0 && !l.moved:
		interval = max(interval, l.inherited/4)
	case known < early && strict:
		interval = 1
	case known < early:
		interval = known
	}
	// With fewer steps than columns, anything has some column to explain it.
	return l.steps-l.reflected >= max(interval, 1) && (len(l.vocabularies) <= early || l.steps >= len(l.vocabularies))
}

// reflect scores the new steps, improves the theory if there is cause to, and makes room in memory.
func (l *Learner) reflect(ctx context.Context, thorough bool) {
	l.encode()
	decoding := l.score()
	if l.published != nil {
		l.theory = l.published.Theory(model.Sizes(l.vocabularies))
		l.reflected = l.steps
		return
	}
	promoted := l.promote()
	if !thorough && !promoted && !l.crowded() && l.flawless() {
		l.reflected = l.steps
	}
	if thorough || promoted || l.due() || l.crowded() || l.steps > l.reflected && decoding.Drifted(l.reflected) {
		promoted = l.findData() || promoted
		decoding = l.relearn(ctx, decoding, promoted, thorough)
	}
	if l.full() {
		l.makeRoom(decoding)
	}
}

// flawless reports whether rules alone foresaw every one of many new steps, so that a search would change only their
// counts. An agent goes by those.
func (l *Learner) flawless() bool {
	const many = 1 << 13
	latest := l.scorer[len(l.scorer)-1]
	if l.hasTask || l.adviser != nil || l.laws != nil || l.data != nil || latest.steps < many {
		return false
	}
	return !slices.ContainsFunc(latest.scores, func(s Score) bool { return s.Wrong > 0 })
}

// relearn improves the theory and the laws, and returns the new decoding. Laws are found anew each time, so if
// that is cut short the earlier ones stay. There are none to fall back on where a column has just been promoted.
func (l *Learner) relearn(ctx context.Context, decoding *hidden.Decoding, promoted, thorough bool) *hidden.Decoding {
	earlier, before := knowledge{l.theory, l.laws, l.data.AllGuards()}, decoding
	studying := ctx
	if promoted {
		studying = context.WithoutCancel(ctx)
	}
	draft := l.study(studying, promoted)
	if draft != nil && draft.Abandoned() {
		return decoding
	}
	if draft != nil || earlier.laws != nil || promoted || l.data != nil || decoding.Theory != l.theory {
		before = hidden.Decode(l.theory, l.recall(), model.Sizes(l.vocabularies), nil)
	}
	after := l.theorise(ctx, before, thorough)
	found, inFull := knowledge{theory: after.Theory, guards: earlier.guards}, thorough || promoted && l.complete != nil
	if draft != nil {
		found.laws = draft.Finish(hiddenValues(after.Theory, before.Table, model.Sizes(l.vocabularies)), inFull)
		if draft.Abandoned() {
			l.adopt(earlier)
			return decoding
		}
		l.laws = withoutLevels(found.laws, l.data, len(l.layout.Inputs))
	}
	if l.options.Journal != nil {
		for _, change := range changes(explain.Wording{Layout: l.layout, Vocabularies: l.vocabularies, Theory: after.Theory, Laws: l.laws, Data: l.data}, before.Of(after.Table), after, l.reflected) {
			l.options.Journal(change)
		}
	}
	l.memory.Keep(after.Table)
	found = found.withoutUnread()
	l.theory, l.laws = found.theory, found.laws
	l.setGuards(found.guards)
	l.reflected = l.steps
	if found.laws == nil {
		l.complete = nil
	} else if inFull {
		l.complete = &found
	}
	return after
}

func (l *Learner) settings(thorough bool) hidden.Settings {
	settings := model.ColumnSettings(l.theory.Frame, l.layout, l.vocabularies, l.hasTask || l.task != model.Task{})
	settings.Noise, settings.MaxElements = l.options.Noise, l.maxHidden()
	settings.Learned, settings.Thorough = l.reflected, thorough
	for j := range l.layout.Outputs {
		if l.wording().PredictedByLaws(j) {
			settings.Given = append(settings.Given, j)
		}
	}
	return settings
}

func (l *Learner) maxHidden() int { return cmp.Or(l.options.MaxHidden, 256) }

func cloneVocabularies(vocabularies []*experience.Vocabulary) []*experience.Vocabulary {
	clones := make([]*experience.Vocabulary, len(vocabularies))
	for c, vocabulary := range vocabularies {
		clones[c] = experience.NewVocabulary(vocabulary.Symbols())
	}
	return clones
}

// Symbols is [Model.Symbols] for the steps so far.
func (l *Learner) Symbols(column string) []string { return l.wording().Symbols(column) }

func (l *Learner) wording() explain.Wording {
	return explain.Wording{Layout: l.layout, Vocabularies: l.vocabularies, Theory: l.theory, Laws: l.laws, Data: l.data}
}

// Aim tells the learner what its model will be used for. The model keeps the task.
func (l *Learner) Aim(task model.Task) { l.task, l.hasTask = task, true }

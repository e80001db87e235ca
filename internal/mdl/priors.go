package mdl

// Where the prices of schema trees and hidden elements lean away from a plain two-part code, and why.
// Budgets of effort, and scores that only order a search's tries, stay beside their searches.

// Schema trees.
const (
	// MostNoise is the largest share of exceptions that is taken for noise unless it is declared.
	// Above it, a half-learned machine would pass for a noisy one.
	MostNoise = 0.05
	// StrictChance is the price of leaving a result to chance where noise is declared absent. A single
	// counterexample then pays for a differentiation or a small element, as in the CALM paper.
	StrictChance = 64
	// ChangePrice is added to a rule that expects a change, so that a tie goes to a value or to "unchanged".
	ChangePrice = 0.5
	// ActionFirst is the bits by which a tree must beat one that begins with the action, which reads best.
	ActionFirst = 4
	// InputOnly is the bits by which a tree that reads the last outputs must beat one that does not.
	// They often echo the hidden state, and would lure a greedy search away from it.
	InputOnly = 8
	// Alignment is the bits that a tree may pay to read elements in the same order as another output's
	// tree, so that their rules can be printed as one.
	Alignment = 6
	// A tree that compares two columns must take at most ComparisonShare of the bits of one that does
	// not, and save ComparisonBits. A comparison has so few values that it often fits by coincidence.
	ComparisonShare, ComparisonBits = 0.8, 16

	// nearMiss is the bits by which chance must beat a rule that nine results in ten follow, before the
	// rule is given up. Among many rules, some meet more than their share of noise.
	nearMiss = 8
	// otherPrior is the price of choosing a uniform distribution, or a prior for a long tail, over the usual one.
	otherPrior = 4
)

// Hidden elements.
const (
	// UpdateChance is the price of leaving an element's update to chance. Updates have no noise, since
	// nothing records them, so without it any exception would be free.
	UpdateChance = 3
	// StochasticValue is the price of each value past two in an element that is left to chance. Such
	// an element is easiest to read, and to infer, if it is a plain switch.
	StochasticValue = 32
	// A revision must save LeastGain bits, and LeastGainShare of those of the output that it is for.
	// Otherwise crumbs keep the search going wherever much is unexplained.
	LeastGain, LeastGainShare = 1.0, 1.0 / 1000
	// A rule's exceptions count for NoisyFocus of their bits when the search asks what is unexplained, since
	// they may be noise. An output with more than LargeResidual bits a result left calls for chance; one with
	// less is taken for a machine that is nearly learned.
	NoisyFocus, LargeResidual = 1.0 / 8, 0.1
	// An empty input is taken for an action of its own unless that leaves EmptyAsAction times as much
	// unexplained. It is the plainer reading, and the two fits differ a little by chance.
	EmptyAsAction = 1.1
	// An experimenting agent's machine pays AdviceShare of its bits, because it has passed tests that
	// were made for it. Where nothing speaks for noise, its rival pays AdviceException more for each exception.
	AdviceShare, AdviceException = 0.9, 12
)

// Deterministic is what a deterministic element of so many values is charged for a description of so
// many bits. Any numbering of its values would do as well, so naming one is refunded. And where a system
// has shown some deterministic state, more is likelier than a general code makes it: a discount on all
// but the first few bits gives fewer errors on fresh steps.
func Deterministic(cost float64, values int) float64 {
	const inFull, rate = 24, 0.6
	cost -= Orders(values)
	return min(cost, inFull+rate*(cost-inFull))
}

// Machines and HMMs, whose prices stand in for those of the trees that will be grown on their states.
const (
	// Split is about what a tree pays to read an element in one context.
	Split = 4
	// DFAState and HMMState are the prices of a state, apart from its transitions.
	DFAState, HMMState = 2, StochasticValue
	// The pseudo-counts of a machine's transition prior: for an action being as apt to stay as others
	// are, for its leading to a new state, and for its doing so under other circumstances.
	UsualStays, NewTargets, OtherContexts = 2, 1.5, 0.3
	// Flattening is the weight of the uniform distribution in the prior on a state's results, so that
	// rare ones are not priced out.
	Flattening = 0.3
	// A state's results are priced as chance only if its exceptions are BeyondNoise times what noise would
	// give, so that a noisy rule stays a rule.
	BeyondNoise = 1.5
	// CounterValue is the price of each value of a counter. It is below DFAState, since they all behave alike.
	CounterValue = 1.5
	// LatchRole is the bits that an event must save to be given a role in a latch, about what naming it costs.
	LatchRole = 3
	// A machine grows for a context other than its focus only if it saves OwnContext bits there already. That
	// rules out coincidence, and leaves an independent part to an element of its own.
	OwnContext = 12
	// Advised is the log odds, before any evidence, that a prefix belongs where an earlier machine had it.
	Advised = 8.0
	// HMMPseudoCount is added to each count of a small HMM. It is small so that rows can come out all but
	// certain, and above zero so that EM can leave them again.
	HMMPseudoCount = 0.01
	// PlanArc is refunded for each arc past PlanArcsInFull of a large HMM that is for a plan: about what trees pay for
	// it more than the HMM does. A machine that follows the latest sensors predicts nearly as well, but misleads a plan
	// that acts otherwise. A system of a few arcs is better left to small elements, which read well.
	PlanArc, PlanArcsInFull = 5, 32
	// HMMBackoff is the pseudo-count with which a state of the large HMM does what none of its arcs allows.
	HMMBackoff = 0.1
	// An arc of the large HMM fades unless it saves ArcPruning nats, about what naming it costs. That keeps the
	// search sparse. In the end LastArcPruning will do, since a rare move with no arc loses the tracker its place.
	ArcPruning, LastArcPruning = 3, 1
)

// Changes in the system. A false one throws steps away, so each needs far more than its naming costs.
const (
	// A change point must save ChangePoint bits. A second one that saves SecondChangePoint rules it out:
	// a rate that goes back and forth is the work of a hidden element.
	ChangePoint, SecondChangePoint = 32, 14
	// A rule is reported as changed if odds for each era save ChangedRule bits, and all such rules together
	// save ChangedRules.
	ChangedRule, ChangedRules = 8, 24
	// Old steps are forgotten if new ones cost UnrelatedShare as much beside them as alone, and alone cost
	// UnrelatedBits, enough to tell. The old ones are then of another system.
	UnrelatedShare, UnrelatedBits = 0.8, 64
)

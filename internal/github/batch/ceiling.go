package batch

const (
	// minSize is the smallest share of a full request that timeouts cut requests to. A lone ask can shrink further.
	minSize = 1.0 / 16
	// belowTimeout is how far under a size that timed out the ceiling lies.
	belowTimeout = 0.7
	// answersPerTimeout is how many requests must be answered, for each timeout, before a ceiling is probed.
	answersPerTimeout = 50
	// longestHold bounds that number, so that a bad spell does not slow all the rest of a run.
	longestHold = 400
	// strayRatio marks a timeout as no matter of size: a like request so many times larger was answered.
	strayRatio = 3
)

// sizer decides how large requests may be, as a share of a full one. After a timeout it halves them,
// and lets one request at a time try a larger size, up to a ceiling under the size that timed out.
type sizer struct {
	usual, ceiling float64
	// hold is how many more answers the ceiling lasts for.
	hold      int
	isProbing bool
	// largest is the largest size that was answered, by the kind of the request's first ask.
	largest map[string]float64
}

func newSizer() sizer { return sizer{usual: 1, ceiling: 1, largest: map[string]float64{}} }

// allowed gives the size for the next request.
func (s *sizer) allowed() float64 {
	if s.isProbing {
		return s.usual
	}
	return min(s.ceiling, s.usual*2)
}

func (s *sizer) noteSent(d *load) {
	d.isProbe = min(d.size(), d.scale) > s.usual
	s.isProbing = s.isProbing || d.isProbe
}

// noteEnded comes before noteAnswer or noteTimeout, and for any other outcome too.
func (s *sizer) noteEnded(d *load) { s.isProbing = s.isProbing && !d.isProbe }

func (s *sizer) noteAnswer(d *load) {
	kind := d.asks[0].kind()
	s.largest[kind] = max(s.largest[kind], d.size())
	if d.isProbe {
		s.usual = max(s.usual, min(d.size(), d.scale, s.ceiling))
	}
	s.hold = max(0, s.hold-1)
	if s.hold == 0 {
		s.ceiling = 1
	}
}

// noteTimeout is for a request of several asks.
func (s *sizer) noteTimeout(d *load) {
	// The halves of a request that failed say little about size, since one ask may be to blame.
	if !d.isHalf() && d.size()*strayRatio > s.largest[d.asks[0].kind()] {
		s.ceiling = max(minSize, s.usual/2, min(s.ceiling, d.size()*belowTimeout))
		s.hold = min(longestHold, s.hold+answersPerTimeout)
	}
	if !d.isProbe {
		s.usual = max(minSize, s.usual/2)
	}
	s.usual = min(s.usual, s.ceiling)
}

// pageCeilings holds, for each kind of list, the page size that was answered after a larger one had timed out.
type pageCeilings map[string]pageCeiling

type pageCeiling struct {
	rows int
	// hold is how many more pages of its kind the ceiling lasts for.
	hold int
}

// lower cuts a walk's page down to its ceiling.
func (p pageCeilings) lower(ask *Ask) {
	if ceiling, isSet := p[ask.kind()]; isSet && ask.rowWork > 0 {
		ask.First = min(ask.First, ceiling.rows)
		ask.Work = min(ask.Work, ask.First*ask.rowWork)
	}
}

// noteAnswer counts only a kind's own pages against its hold. Otherwise the probes of several kinds would add up.
func (p pageCeilings) noteAnswer(d *load) {
	for _, ask := range d.asks {
		if ask.rowWork == 0 {
			continue
		}
		ceiling := p[ask.kind()]
		ceiling.hold = max(0, ceiling.hold-1)
		if ask.halvings > 0 {
			ceiling = pageCeiling{tighter(ceiling.rows, ask.First), min(longestHold, ceiling.hold+ask.halvings*answersPerTimeout)}
		}
		p[ask.kind()] = ceiling
		if ceiling.hold == 0 {
			delete(p, ask.kind())
		}
	}
}

// kind is the same for asks that read the same sort of thing.
func (a *Ask) kind() string {
	if len(a.Fragments) == 0 {
		return ""
	}
	return a.Fragments[0]
}

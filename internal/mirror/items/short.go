package items

import (
	"maps"
	"slices"
	"strings"

	"github.com/hubtally/hubtally/internal/github/batch"
	"github.com/hubtally/hubtally/internal/mirror/stream"
	"github.com/hubtally/hubtally/internal/warehouse"
	"github.com/hubtally/hubtally/internal/warehouse/schema"
)

// An item's fingerprint has a word for each list that came short: one of these, and the list's fragment.
// The item is current all the same, and later syncs ask for just those lists.
const (
	shortWord   = "short:"
	blankRows   = shortWord + "null:"
	refusedRows = shortWord + "refused:"
	failedList  = shortWord + "failed:"
)

// retryPage is the first page's size for a list that has failed before, and gets one try.
const retryPage = 20

// shortList is one of a fetch's lists with what it lacks.
type shortList struct {
	list
	holes stream.Holes
}

func (s shortList) word() string {
	switch {
	case s.holes.Cause == nil:
		return blankRows + s.fragment
	case batch.IsForbidden(s.holes.Cause):
		return refusedRows + s.fragment
	default:
		return failedList + s.fragment
	}
}

func (f *fetch) noteHoles(l list, holes stream.Holes) {
	if at := slices.IndexFunc(f.short, func(s shortList) bool { return s.fragment == l.fragment }); at >= 0 {
		f.short[at].holes = f.short[at].holes.Plus(holes)
	} else if holes.Any() {
		f.short = append(f.short, shortList{l, holes})
	}
}

// isShort reports whether a list that is stored in the table lacks rows. Inline comments hang on reviews, so the two go together.
func (f *fetch) isShort(table string) bool {
	return slices.ContainsFunc(f.short, func(s shortList) bool {
		return s.table == table || (slices.Contains(reviewTables, table) && slices.Contains(reviewTables, s.table))
	})
}

var reviewTables = []string{"reviews", "review_comments"}

func (f *fetch) shortWords() string {
	var words []string
	for _, s := range f.short {
		words = append(words, " "+s.word())
	}
	slices.Sort(words)
	return strings.Join(words, "")
}

func (item storedItem) shortWords() []string {
	return slices.DeleteFunc(strings.Fields(item.Fingerprint), func(word string) bool { return !strings.HasPrefix(word, shortWord) })
}

func (item storedItem) lacks(how string, l list) bool {
	return slices.Contains(item.shortWords(), how+l.fragment)
}

// loadShort finds the stored items that have a short list. Each has a gap.
func (r *reader) loadShort(lease *warehouse.Lease) error {
	type gapped struct {
		storedItem
		Stream string `db:"stream"`
	}
	items, err := warehouse.Select[gapped](r.env.Ctx, lease, `FROM (`+schema.Item.Select("id, repository_id, number, fingerprint")+`)
		JOIN (SELECT DISTINCT subject_id AS id, stream FROM gaps) USING (id) WHERE contains(fingerprint, ?)`, shortWord)
	for _, item := range items {
		if p := r.passes[stream.Key{ID: item.RepositoryID, Stream: item.Stream}]; p != nil {
			p.short[item.ID] = item.storedItem
		}
	}
	return err
}

// retryShort asks again for the short lists of the items that the pass has not fetched, and fetches those whose list has healed.
// A permission is the same for a whole repository, so one refused list speaks for all of its kind.
func (p *pass) retryShort() {
	short := p.short
	p.short = map[string]storedItem{}
	p.work.Add()
	defer p.work.Done()
	if !p.env.Sink.OfferFetch(nil) {
		return
	}
	fetchAgain := func(items ...storedItem) {
		for _, item := range items {
			if _, isDue := short[item.ID]; isDue {
				delete(short, item.ID)
				p.refetch(item)
			}
		}
	}
	byWord := map[string][]storedItem{}
	for _, id := range slices.Sorted(maps.Keys(short)) {
		for _, word := range short[id].shortWords() {
			byWord[word] = append(byWord[word], short[id])
		}
	}
	for word, items := range byWord {
		l, isOwn := p.listNamed(word[strings.LastIndex(word, ":")+1:])
		switch {
		case !isOwn:
			fetchAgain(items...)
		case strings.HasPrefix(word, refusedRows):
			p.retryList(items[0], l, func() { fetchAgain(items...) })
		default:
			for _, item := range items {
				p.retryList(item, l, func() { fetchAgain(item) })
			}
		}
	}
}

// listNamed finds a list that can be asked of the item itself, which a review's comments cannot.
func (p *pass) listNamed(fragment string) (l list, isFound bool) {
	lists := p.kind.listsOf(&stub{}).all()
	for _, set := range p.kind.linkSets(&linkStub{}, &linkPages{}, p.parts()) {
		lists = append(lists, set.list)
	}
	if at := slices.IndexFunc(lists, func(l list) bool { return l.fragment == fragment }); at >= 0 {
		return lists[at], true
	}
	return list{}, false
}

// retryList reads a list as far as its first hole, and calls changed if it has none, or if the item is gone.
func (p *pass) retryList(item storedItem, l list, changed func()) {
	walk := walkList[struct{}](&fetch{pass: p, parts: p.parts(), before: item}, item.ID, l, "", typicalEvents)
	walk.IsRepeat = true
	isWhole := true
	walk.OnPage = func(page *batch.Page[struct{}], _ []string) (bool, error) {
		isWhole = !stream.FindHoles(page, l.optional()...).Any()
		return isWhole, nil
	}
	walk.OnEnd = func(listErr error) error {
		if (listErr == nil && isWhole) || stream.IsNotFound(listErr) {
			changed()
		}
		p.work.Done()
		return nil
	}
	p.work.Add()
	walk.Start(p.env.Queue)
}

// refetch fetches a stored item whatever its fingerprint, even if the pass has met it.
func (p *pass) refetch(item storedItem) {
	item.IsPending = true
	delete(p.seen, item.ID)
	p.known[item.ID] = item
	p.recheck(item)
}

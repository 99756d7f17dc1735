package fakehub

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// RandomChange moves the world's time on by up to ten minutes and makes one change.
// The world needs a repository and a user.
//
// silent reports a change that an ordinary sync may miss: it alters or removes something
// old and moves no updatedAt. A change to a list that every sync reads (repositories,
// members, teams, cards, a branch's head) is not silent.
func RandomChange(w *World, random *rand.Rand) (description string, silent bool) {
	if len(w.Repositories) == 0 || len(w.users()) == 0 {
		panic("fakehub: RandomChange needs a world with a repository and a user")
	}
	w.Advance(time.Duration(1+random.IntN(600)) * time.Second)
	kinds := changeKinds()
	for {
		kind := pick(random, kinds)
		s := &scene{World: w, random: random, repository: pick(random, w.Repositories), by: pick(random, w.users())}
		if subject := kind.apply(s); subject != "" {
			return kind.name + ": " + subject, kind.silent
		}
	}
}

// changeKind's apply names what it changed, or returns "" if the scene has nothing that fits.
type changeKind struct {
	name   string
	silent bool
	apply  func(*scene) string
}

// changeKinds lists changes to items twice, since they are the common ones.
func changeKinds() []changeKind {
	items := slices.Concat(itemChanges(), pullChanges())
	return slices.Concat(items, items, repositoryChanges(), accountChanges(), boardChanges(), linkChanges())
}

// scene is where one change happens, and who makes it.
type scene struct {
	*World
	random     *rand.Rand
	repository *Repository
	by         *Actor
}

// fresh returns a name that nothing in the world has.
func (s *scene) fresh(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s-%d", prefix, s.serial)
}

// text returns new text with characters that a careless client would damage.
func (s *scene) text() string {
	return s.fresh("Note") + pick(s.random, []string{"", "", " isn't \"done\"", ` in C:\tmp; 100%`, " <b>&amp;</b>", " für 日本 🚀"})
}

// author is usually a user, and now and then any account or a deleted one.
func (s *scene) author() *Actor {
	switch s.random.IntN(10) {
	case 0:
		return nil
	case 1, 2:
		return pick(s.random, s.Actors)
	}
	return s.by
}

// commits makes one to three commits, some of them up to two years old.
func (s *scene) commits() []*Commit {
	age := time.Duration(either(s.random.IntN(3) == 0, s.random.IntN(730), 0)) * day
	commits := make([]*Commit, 1+s.random.IntN(3))
	for i := range commits {
		commits[i] = s.NewCommit(s.repository, s.author(), s.text(), s.Now.Add(-age))
	}
	return commits
}

// onItem applies change to one of the repository's items that fits.
func onItem(fits func(*Item) bool, change func(*scene, *Item)) func(*scene) string {
	return func(s *scene) string {
		it := pick(s.random, filter(s.repository.Items(), fits))
		if it == nil {
			return ""
		}
		change(s, it)
		return it.Reference()
	}
}

// Reference is "owner/name#number".
func (it *Item) Reference() string { return fmt.Sprintf("%s#%d", it.Repository.FullName(), it.Number) }

func (w *World) users() []*Actor {
	return filter(w.Actors, func(a *Actor) bool { return a.Kind == User })
}

const day = 24 * time.Hour

// pick returns a random element, or the zero value of an empty list.
func pick[T any](random *rand.Rand, list []T) (chosen T) {
	if len(list) > 0 {
		chosen = list[random.IntN(len(list))]
	}
	return chosen
}

// pickOther picks an element that is not among the taken ones.
func pickOther[T comparable](random *rand.Rand, list []T, taken ...T) T {
	return pick(random, filter(list, func(v T) bool { return !slices.Contains(taken, v) }))
}

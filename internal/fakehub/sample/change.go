package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// RandomChange moves the world's time on by up to ten minutes and makes one change.
// The world needs a repository and a user.
//
// silent reports a change that an ordinary sync may miss: it alters, removes or replies to something
// old and moves no updatedAt. A change to a list that every sync reads (repositories,
// members, teams, cards, a branch's head) is not silent.
func RandomChange(w *world.World, random *rand.Rand) (description string, silent bool) {
	if len(w.Repositories) == 0 || len(users(w)) == 0 {
		panic("sample: RandomChange needs a world with a repository and a user")
	}
	w.Advance(time.Duration(1+random.IntN(600)) * time.Second)
	kinds := changeKinds()
	for {
		kind := choose.Random(random, kinds)
		s := &scene{World: w, random: random, repository: choose.Random(random, w.Repositories), by: choose.Random(random, users(w))}
		subject := kind.apply(s)
		if subject != "" {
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
	return slices.Concat(items, items, repositoryChanges(), accountChanges(), boardChanges(), linkChanges(), deploymentChanges(), runChanges(), discussionChanges())
}

// scene is where one change happens, and who makes it.
type scene struct {
	*world.World
	random     *rand.Rand
	repository *world.Repository
	by         *world.Actor
}

// fresh returns a name that nothing in the world has.
func (s *scene) fresh(prefix string) string {
	return fmt.Sprintf("%s-%d", prefix, s.NextSerial())
}

// text returns new text with characters that a careless client would damage.
func (s *scene) text() string {
	return s.fresh("Note") + choose.Random(s.random, []string{"", "", " isn't \"done\"", ` in C:\tmp; 100%`, " <b>&amp;</b>", " für 日本 🚀"})
}

// author is usually a user, and now and then any account or a deleted one.
func (s *scene) author() *world.Actor {
	switch s.random.IntN(10) {
	case 0:
		return nil
	case 1, 2:
		return choose.Random(s.random, s.Actors)
	}
	return s.by
}

// commits makes one to three commits, some of them up to two years old.
func (s *scene) commits() []*world.Commit {
	age := time.Duration(choose.If(s.random.IntN(3) == 0, s.random.IntN(730), 0)) * day
	commits := make([]*world.Commit, 1+s.random.IntN(3))
	for i := range commits {
		commits[i] = s.NewCommit(s.repository, s.author(), s.text(), s.Now.Add(-age))
	}
	return commits
}

// onItem applies change to one of the repository's items that fits.
func onItem(fits func(*world.Item) bool, change func(*scene, *world.Item)) func(*scene) string {
	return func(s *scene) string {
		it := choose.Random(s.random, choose.Filter(s.repository.Items(), fits))
		if it == nil {
			return ""
		}
		change(s, it)
		return it.Reference()
	}
}

func users(w *world.World) []*world.Actor {
	return choose.Filter(w.Actors, func(a *world.Actor) bool { return a.Kind == world.User })
}

const day = 24 * time.Hour

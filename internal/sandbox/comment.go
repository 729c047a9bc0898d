package sandbox

type comment struct {
	record
	body string
}

func (s *Server) commentRoutes() {
	s.route("GET runs/{id}/comments", with(byID(s.runs), func(c *call, r *run) (*reply, error) {
		return paged(c, r.comments, renderComment)
	}), absentFromOTF)
	s.route("POST runs/{id}/comments", with(byID(s.runs), func(c *call, r *run) (*reply, error) {
		data, err := decodeOne[struct {
			Body string `json:"body"`
		}](c, "comments")
		if err = firstError(err, checkPresent("body", data.Attributes.Body)); err != nil {
			return nil, err
		}
		return created(renderComment(r.addComment(data.Attributes.Body))), nil
	}), notOrgToken, planWritable, absentFromOTF)
}

func (r *run) addComment(body string) *comment {
	added := &comment{newRecord("wsc"), body}
	r.comments = append(r.comments, added)
	return added
}

func renderComment(c *comment) resource {
	return resource{ID: c.id, Type: "comments", Attributes: encode(map[string]string{"body": c.body})}
}

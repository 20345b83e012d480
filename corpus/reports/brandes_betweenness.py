from collections import deque

from numba import njit


@njit
def betweenness(nodes, adjacent):
    score = dict((v, 0) for v in nodes)
    for source in nodes:
        finished = []
        parents = dict((v, []) for v in nodes)
        paths = dict((v, 0) for v in nodes)
        depth = dict((v, -1) for v in nodes)
        paths[source], depth[source] = 1, 0
        frontier = deque([source])
        while frontier:
            v = frontier.popleft()
            finished.append(v)
            for w in adjacent[v]:
                if depth[w] < 0:
                    depth[w] = depth[v] + 1
                    frontier.append(w)
                if depth[w] == depth[v] + 1:
                    paths[w] += paths[v]
                    parents[w].append(v)
        share = dict((v, 0) for v in nodes)
        while finished:
            w = finished.pop()
            for v in parents[w]:
                share[v] += paths[v] / paths[w] * (1 + share[w])
            if w != source:
                score[w] += share[w]
    return score


links = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 4), (4, 5), (4, 6), (5, 7), (6, 7), (7, 8), (2, 6)]
graph = {v: [] for v in range(9)}
for a, b in links:
    graph[a].append(b)
    graph[b].append(a)
central = betweenness(list(graph), graph)
for v in graph:
    print(v, round(float(central[v]), 5))

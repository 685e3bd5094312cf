/* Grows Merkle trees depth first, a batch of nodes at a time so that the lanes are full, for SLH-DSA and XMSS. Leaves
 * have height 0, and trees that stand side by side count their nodes as one row. The includer first defines the types
 * `tree_node` and `forest`, whose member `batch` is a power of two that no tree has fewer leaves than, and:
 *
 *     grow_leaves(out, f, first)                         a whole batch of leaves
 *     room_for_children(f, z, first)                     where the children of a batch at height z are to go
 *     join_children(out, f, children, z, first, count)   nodes of height z
 */

/* Computes count <= f->batch nodes of height z, from node `first` on. */
static void grow(tree_node *out, const forest *f, unsigned z, uint32_t first, uint32_t count) /* NOLINT(*-recursion) */
{
    if (z == 0) {
        grow_leaves(out, f, first);
        return;
    }
    tree_node *children = room_for_children(f, z, first);
    for (uint32_t i = 0; i < 2 * count; i += f->batch)
        grow(children + i, f, z - 1, 2 * first + i, 2 * count - i < f->batch ? 2 * count - i : f->batch);
    join_children(out, f, children, z, first, count);
}

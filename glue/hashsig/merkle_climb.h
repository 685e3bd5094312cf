/* Climbs Merkle trees from leaves to roots, for SLH-DSA and XMSS. The includer first defines NODE_BYTES, MOST_PATHS, the
 * types `tree_node` and `climber`, and:
 *
 *     load_node(node, bytes)
 *     join_pairs(out, c, pairs, z, leaves, count)   out[i] is the node of height z above leaf leaves[i]
 */

/* Takes nodes[i], which is leaf leaves[i], to its root along the path at paths + i * stride, for count <= MOST_PATHS. */
static void climb(tree_node *nodes, const climber *c, const uint32_t *leaves, unsigned height, const uint8_t *paths,
                  size_t stride, size_t count)
{
    tree_node pairs[2 * MOST_PATHS];
    for (unsigned z = 0; z < height; z++, paths += NODE_BYTES) {
        for (size_t i = 0; i < count; i++) {
            uint32_t side = leaves[i] >> z & 1;
            pairs[2 * i + side] = nodes[i];
            load_node(&pairs[2 * i + 1 - side], paths + i * stride);
        }
        join_pairs(nodes, c, pairs, z + 1, leaves, count);
    }
}

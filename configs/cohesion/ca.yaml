# @package _global_
# CAModel: all four tasks side by side.
heads: {coreference_first: false}

;; The dot product of one query with many vectors. All of it is integer arithmetic, so every
;; machine gives the same result.
(module
  (import "table" "memory" (memory 1 65536 shared))

  ;; The query lies at address 0, as $width 16-bit values. $width is a multiple of 16.
  ;; From $vector on lie $count vectors of $width 8-bit values.
  ;; One 32-bit product for each is written from $result on.
  (func (export "dotProducts")
    (param $width i32) (param $vector i32) (param $count i32) (param $result i32)
    (local $query i32) (local $vectorEnd i32) (local $sums v128)

    (block $done
      (loop $eachVector
        (br_if $done (i32.eqz (local.get $count)))
        (local.set $sums (v128.const i32x4 0 0 0 0))
        (local.set $query (i32.const 0))
        (local.set $vectorEnd (i32.add (local.get $vector) (local.get $width)))

        ;; Sixteen values a turn: each eight are widened, multiplied, and added in pairs.
        (loop $eachSixteen
          (local.set $sums
            (i32x4.add
              (local.get $sums)
              (i32x4.add
                (i32x4.dot_i16x8_s
                  (v128.load8x8_s (local.get $vector))
                  (v128.load (local.get $query)))
                (i32x4.dot_i16x8_s
                  (v128.load8x8_s offset=8 (local.get $vector))
                  (v128.load offset=16 (local.get $query))))))
          (local.set $query (i32.add (local.get $query) (i32.const 32)))
          (local.set $vector (i32.add (local.get $vector) (i32.const 16)))
          (br_if $eachSixteen (i32.lt_u (local.get $vector) (local.get $vectorEnd))))

        ;; The four lanes together are the product.
        (i32.store
          (local.get $result)
          (i32.add
            (i32.add
              (i32x4.extract_lane 0 (local.get $sums))
              (i32x4.extract_lane 1 (local.get $sums)))
            (i32.add
              (i32x4.extract_lane 2 (local.get $sums))
              (i32x4.extract_lane 3 (local.get $sums)))))
        (local.set $result (i32.add (local.get $result) (i32.const 4)))
        (local.set $count (i32.sub (local.get $count) (i32.const 1)))
        (br $eachVector)))))

group: RA-FI
labels: {en: Municipal finance, fr: Finances municipales}
indicators:
  - code: RA-FI1
    name: municipal_budget_per_person
    labels: {en: Municipal budget per person, fr: Budget municipal par habitant}
    definition: >-
      Total expenditure, operating and capital, in the municipality's initial budget for one
      fiscal year, at current prices, divided by the census population. Annexed budgets of
      utilities are left out. Where only a ceiling or the outturn is published, it is cited with
      that status.
    unit: LCU per person
    kind: ratio
    formula: budget / people
    raw:
      budget: {unit: LCU, about: total budgeted expenditure for one fiscal year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city, district]
    bounds: [0, null]
    band: [1, 200000000]
    comparable: false
    note: >-
      In local currency units at current prices, so values from different countries or years
      cannot be ranked. The band is wide enough for all the currencies.
    standard: ISO 37120 finance
    terms:
      en: [total budget, total expenditure, budget ceiling, composite budget]
      fr: [budget communal, budget primitif, total des dépenses]
      ar: [ميزانية الجماعة, إجمالي الموازنة, مجموع النفقات, إجمالي المصروفات]
      pt: [orçamento municipal, despesa total, orçamento autárquico]
      es: [presupuesto municipal, presupuesto inicial, total de gastos]
      vi: [tổng chi ngân sách, dự toán chi ngân sách, chi ngân sách địa phương]
      id: [anggaran belanja daerah, APBD]
    tables:
      printed:
        - en: budget per capita, budgeted expenditure per capita
          fr: budget par habitant, dépenses prévues par habitant
          es: presupuesto per cápita, presupuesto por habitante
          pt: orçamento per capita, orçamento por habitante
          ar: نصيب الفرد من الموازنة, الميزانية لكل نسمة
          vi: dự toán chi bình quân đầu người
          id: anggaran per kapita, APBD per kapita
      numerator:
        raw: budget
        named: [expenditure, whole_budget]
        prefer: [budgeted]
        never: [revised]
      never: [part_year, households]

  - code: RA-FI2
    name: own_revenue_share
    labels: {en: Own-source revenue, fr: Part des recettes propres}
    definition: >-
      Local taxes, fees, charges and property income collected for the municipality, as a share of
      its total revenue actually received in the same fiscal year. Transfers, grants and shares of
      national taxes count only in the total; loans and balances brought forward count in neither.
    unit: "%"
    kind: share
    formula: 100 * own / revenue
    raw:
      own: {unit: LCU, about: own-source revenue actually received}
      revenue: {unit: LCU, about: total revenue received without loans or opening balances}
    tiers: [city, district]
    bounds: [0, 100]
    band: [1, 98]
    standard: ISO 37120 finance
    terms:
      en: [own-source revenue, internally generated funds, IGF]
      fr: [recettes propres, ressources propres, autonomie financière]
      ar: [الموارد الذاتية, المداخيل الذاتية, الإيرادات الذاتية]
      pt: [receitas próprias, receitas locais]
      es: [ingresos propios, autonomía financiera]
      vi: [thu ngân sách địa phương hưởng 100%, các khoản thu hưởng 100%]
      id: [pendapatan asli daerah]
    tables:
      topic: [receipts]
      printed:
        - en: own-source revenue share, own revenue as a percentage of total revenue,
            share of own revenue, IGF share of total revenue
          fr: part des recettes propres, taux d'autonomie financière, ratio d'autonomie financière
          es: participación de ingresos propios en el ingreso total, porcentaje de ingresos propios,
            autonomía financiera, autonomía fiscal
          pt: peso das receitas próprias, participação da receita própria, autonomia financeira,
            independência financeira
          ar: نسبة الموارد الذاتية, نسبة الإيرادات الذاتية, مؤشر الاستقلالية المالية
          vi: tỷ lệ tự chủ ngân sách, tỷ lệ tự cân đối ngân sách
          id: derajat desentralisasi fiskal, kontribusi PAD, rasio PAD terhadap pendapatan
      numerator:
        raw: own
        named:
          - en: internally generated funds, internally generated revenue, IGF, IGR,
              own-source revenue, own revenue, OSR, locally raised revenue, local revenue,
              total local sources, own income, internal revenue, own source, own resources,
              locally sourced revenue
            fr: recettes propres, ressources propres, recettes locales
            es: ingresos propios, recursos propios, ingresos propios permanentes, IPP,
              ingresos de gestión, ingresos locales
            pt: receitas próprias, receita própria, receitas locais, arrecadação própria
            ar: الإيرادات الذاتية, الموارد الذاتية, المداخيل الذاتية, الإيرادات المحلية
            vi: thu ngân sách địa phương hưởng 100%, các khoản thu hưởng 100%
            id: pendapatan asli daerah, PAD
        add:
          - property_tax
          - en: local taxes, fees, fines, licences, licenses, permits, rent, service charges,
              investment income, lands and royalties
            fr: impôts locaux, taxes locales, redevances, produits du domaine,
              produits des services, amendes
            es: impuestos, ingresos tributarios, ingresos no tributarios, tasas y contribuciones,
              derechos, productos, aprovechamientos, contribuciones de mejoras,
              venta de bienes y servicios, rentas de inversiones y multas
            pt: receitas fiscais, receitas não fiscais, receita tributária,
              impostos taxas e contribuições de melhoria, receita patrimonial, receita de serviços
            ar: الضرائب المحلية, الرسوم المحلية, مداخيل الأملاك, مداخيل الخدمات, الغرامات
            vi: phí và lệ phí, thu tiền thuê đất, lệ phí trước bạ
            id: pajak daerah, retribusi daerah, hasil pengelolaan kekayaan daerah yang dipisahkan,
              lain-lain PAD yang sah
        prefer: [actual]
        never: [budgeted, revised, forecast]
      denominator:
        raw: revenue
        named: [revenue, total]
        less: [financing]
        prefer: [actual]
        never: [budgeted, revised, forecast]
      others: [transfers]
      never: [part_year]

  - code: RA-FI3
    name: capital_spending_share
    labels: {en: Capital spending, fr: Part des dépenses d'investissement}
    definition: >-
      Actual spending on fixed assets (works, land and equipment) as a share of the municipality's
      total actual expenditure in the same fiscal year. Repayment of loan principal is left out of
      both.
    unit: "%"
    kind: share
    formula: 100 * capital / spending
    raw:
      capital: {unit: LCU, about: actual spending on fixed assets}
      spending: {unit: LCU, about: total actual expenditure without loan principal}
    tiers: [city, district]
    bounds: [0, 100]
    band: [1, 90]
    standard: ISO 37120 finance
    terms:
      en: [capital expenditure, capex, non-financial assets]
      fr: [dépenses d'investissement, dépenses d'équipement]
      ar: [نفقات التجهيز, نفقات الاستثمار, شراء الأصول غير المالية]
      pt: [despesas de capital, despesas de investimento]
      es: [gastos de capital, gastos de inversión, obras públicas]
      vi: [chi đầu tư phát triển, chi xây dựng cơ bản]
      id: [belanja modal]
    tables:
      topic: [spending]
      printed:
        - en: capital expenditure as a percentage of total expenditure,
            share of capital expenditure, share of development expenditure
          fr: part des dépenses d'investissement, part des dépenses d'équipement
          es: participación de la inversión en el gasto total, porcentaje del gasto de capital
          pt: peso das despesas de investimento, participação dos investimentos na despesa
          ar: نسبة الإنفاق الاستثماري, نسبة النفقات الرأسمالية
          vi: tỷ trọng chi đầu tư phát triển
          id: rasio belanja modal
      numerator:
        raw: capital
        named:
          - en: capital expenditure, capex, capital outlay, development expenditure, assets,
              non-financial assets, acquisition of fixed assets
            fr: dépenses d'investissement, dépenses d'équipement, immobilisations
            es: gastos de capital, inversión pública, inversión real,
              adquisición de activos no financieros, formación bruta de capital
            pt: investimentos, despesas de investimento, despesas de capital, bens de capital
            ar: النفقات الرأسمالية, نفقات التجهيز, نفقات الاستثمار, الاستثمارات,
              شراء الأصول غير المالية
            vi: chi đầu tư phát triển, chi xây dựng cơ bản
            id: belanja modal
        add:
          - en: public works, purchase of land, machinery and equipment
            fr: travaux neufs, acquisitions foncières, matériel et équipement
            es: obras públicas, bienes de larga duración, bienes muebles e inmuebles
            pt: obras e instalações, construções, equipamentos e material permanente,
              maquinaria e equipamento
            ar: الأشغال الجديدة, شراء الأراضي, الآلات والمعدات
            vi: chi xây lắp, chi thiết bị
            id: belanja tanah, belanja peralatan dan mesin, belanja gedung dan bangunan,
              belanja jalan irigasi dan jaringan
        prefer: [actual]
        never: [budgeted, revised, forecast]
      denominator:
        raw: spending
        named: [expenditure, total]
        less: [principal]
        prefer: [actual]
        never: [budgeted, revised, forecast]
      others: [operating_spending]
      never: [part_year]

  - code: RA-FI4
    name: payroll_share
    labels: {en: Payroll in operating spending, fr: Poids de la masse salariale}
    definition: >-
      Wages, allowances and employer's contributions paid from the municipal budget, as a share of
      actual operating expenditure in the same fiscal year. Salaries that central government pays
      outside that budget are left out of both.
    unit: "%"
    kind: share
    formula: 100 * payroll / operating
    raw:
      payroll: {unit: LCU, about: actual compensation of employees}
      operating: {unit: LCU, about: actual operating expenditure}
    tiers: [city, district]
    bounds: [0, 100]
    band: [3, 95]
    terms:
      en: [compensation of employees, wages and salaries, personnel costs]
      fr: [dépenses de personnel, masse salariale, charges de personnel]
      ar: [نفقات الموظفين, كتلة الأجور, الأجور وتعويضات العاملين]
      pt: [despesas com pessoal, salários e remunerações]
      es: [gastos en personal, remuneraciones]
      vi: [chi tiền lương, chi thanh toán cá nhân]
      id: [belanja pegawai]
    tables:
      printed:
        - en: personnel costs as a percentage of operating expenditure,
            remuneration as a percentage of operating expenditure
          fr: part des dépenses de personnel dans les dépenses de fonctionnement
          es: gasto en personal sobre gasto corriente
          pt: peso das despesas com pessoal nas despesas correntes
          ar: نسبة الأجور من نفقات التسيير
          vi: tỷ trọng chi lương trong chi thường xuyên
          id: rasio belanja pegawai terhadap belanja operasi
      numerator:
        raw: payroll
        named: [payroll]
        prefer: [actual]
        never: [budgeted, revised, forecast]
      denominator:
        raw: operating
        named: [operating_spending]
        add:
          - payroll
          - en: goods and services, use of goods and services, operations and maintenance,
              maintenance and other operating expenses
            fr: achats de biens et services, charges à caractère général
            es: bienes y servicios, bienes y servicios de consumo, materiales y suministros,
              servicios generales
            pt: bens e serviços, outras despesas correntes
            ar: شراء السلع والخدمات, وسائل المصالح
            vi: chi hàng hóa dịch vụ, chi nghiệp vụ chuyên môn
            id: belanja barang dan jasa
        prefer: [actual]
        never: [budgeted, revised, forecast]
      never: [part_year]

  - code: RA-FI5
    name: budget_execution
    labels: {en: Budget execution, fr: Taux d'exécution du budget}
    definition: >-
      Total actual expenditure of the municipality in one fiscal year, as a share of total
      expenditure in the budget first approved for that year. Revised budgets are not used, so the
      value can exceed 100.
    unit: "%"
    kind: ratio
    formula: 100 * spent / approved
    raw:
      spent: {unit: LCU, about: total actual expenditure}
      approved: {unit: LCU, about: total expenditure in the initial approved budget}
    tiers: [city, district]
    bounds: [0, null]
    band: [15, 200]
    standard: SDG 16.6.1 (adapted to the municipality)
    terms:
      en: [budget execution, actual expenditure, expenditure performance]
      fr: [taux d'exécution budgétaire, dépenses réalisées, compte administratif]
      ar: [نسبة تنفيذ الميزانية, النفقات المنجزة, الحساب الختامي]
      pt: [execução orçamental, despesa realizada]
      es: [ejecución presupuestaria, gasto devengado]
      vi: [quyết toán chi ngân sách, thực hiện so với dự toán]
      id: [realisasi belanja, penyerapan anggaran]
    tables:
      topic: [spending]
      printed:
        - en: budget execution rate, expenditure execution rate, budget absorption rate,
            overall absorption rate
          fr: taux d'exécution des dépenses, taux d'exécution du budget,
            taux de réalisation des dépenses
          es: porcentaje de ejecución del gasto,
            ejecución presupuestaria de gastos sobre el presupuesto inicial
          pt: taxa de execução da despesa, grau de execução da despesa, taxa de execução orçamental
          ar: نسبة تنفيذ الميزانية, نسبة تنفيذ النفقات
          vi: tỷ lệ thực hiện dự toán chi, quyết toán chi so với dự toán
          id: persentase realisasi belanja, tingkat penyerapan anggaran
      numerator:
        raw: spent
        named: [expenditure, total]
        prefer: [actual]
        never: [budgeted, revised, forecast]
      denominator:
        raw: approved
        named: [expenditure, whole_budget, total]
        prefer: [budgeted]
        never: [actual, revised, forecast]
      never: [part_year]

  - code: RA-FI6
    name: debt_service_ratio
    labels: {en: Debt service ratio, fr: Poids du service de la dette}
    definition: >-
      Interest and principal paid on the municipality's loans and bonds in one fiscal year, as a
      share of its operating revenue received in that year, recurrent transfers included. Arrears
      paid to suppliers are left out.
    unit: "%"
    kind: ratio
    formula: 100 * service / revenue
    raw:
      service: {unit: LCU, about: interest and principal paid}
      revenue: {unit: LCU, about: operating revenue actually received}
    tiers: [city, district]
    bounds: [0, null]
    band: [0, 50]
    standard: ISO 37120 finance
    terms:
      en: [debt service, loan repayment and interest]
      fr: [service de la dette, annuité de la dette]
      ar: [خدمة الدين, أقساط وفوائد القروض]
      pt: [serviço da dívida, encargos da dívida]
      es: [servicio de la deuda, amortización e intereses]
      vi: [chi trả nợ gốc và lãi, chi trả nợ]
      id: [pembayaran pokok utang, belanja bunga]
    tables:
      printed:
        - en: debt service ratio, debt service to operating revenue
          fr: ratio du service de la dette, annuité de la dette sur recettes de fonctionnement
          es: servicio de la deuda sobre ingresos corrientes
          pt: serviço da dívida sobre receita corrente
          ar: نسبة خدمة الدين إلى الإيرادات
          vi: tỷ lệ trả nợ trên thu ngân sách
          id: rasio pembayaran utang terhadap pendapatan
      numerator:
        raw: service
        named:
          - en: debt service, debt servicing
            fr: service de la dette, annuité de la dette
            es: servicio de la deuda, servicio de la deuda pública
            pt: serviço da dívida
            ar: خدمة الدين
            vi: chi trả nợ gốc và lãi
            id: pembayaran pokok dan bunga utang
        add:
          - principal
          - en: interest paid, interest on loans, finance charges
            fr: intérêts de la dette, intérêts des emprunts, charges financières
            es: intereses de la deuda, gastos financieros
            pt: juros e encargos da dívida, juros da dívida
            ar: فوائد القروض, فوائد الدين
            vi: chi trả nợ lãi, trả lãi vay
            id: belanja bunga
        prefer: [actual]
        never: [budgeted, revised, forecast]
      denominator:
        raw: revenue
        named:
          - en: operating revenue, total operating revenue, recurrent revenue, current revenue,
              current operating income
            fr: recettes de fonctionnement, recettes courantes, recettes ordinaires
            es: ingresos corrientes, ingresos de operación
            pt: receitas correntes, receita corrente líquida
            ar: مداخيل التسيير, الإيرادات الجارية
            vi: thu thường xuyên, thu cân đối ngân sách
            id: pendapatan operasional, pendapatan rutin
        prefer: [actual]
        never: [budgeted, revised, forecast]
      never: [part_year]

  - code: RA-FI7
    name: tax_collection_rate
    labels: {en: Local tax collection rate, fr: Taux de recouvrement des impôts locaux}
    definition: >-
      Local taxes collected in one fiscal year, arrears included, as a share of the local taxes
      billed for that year. Budget forecasts do not count as bills, and fees and charges are left
      out of both.
    unit: "%"
    kind: ratio
    formula: 100 * collected / billed
    raw:
      collected: {unit: LCU, about: local taxes collected}
      billed: {unit: LCU, about: local taxes billed or assessed}
    tiers: [city, district]
    bounds: [0, null]
    band: [5, 130]
    standard: ISO 37120 finance
    terms:
      en: [tax collection rate, taxes billed, taxes collected]
      fr: [taux de recouvrement, émissions et recouvrements]
      ar: [نسبة التحصيل, نسبة الاستخلاص, الضرائب المحصلة]
      pt: [taxa de cobrança, impostos cobrados, impostos liquidados]
      es: [eficiencia de recaudación, impuestos emitidos, impuestos recaudados]
      vi: [tỷ lệ thu thuế, số thuế đã thu, số thuế phải thu]
      id: [realisasi pajak daerah, ketetapan pajak]
    tables:
      topic:
        - property_tax
        - en: local taxes, rates, tax collection
          fr: impôts locaux, taxes locales, fiscalité locale
          es: impuestos municipales, impuestos locales, tributos municipales
          pt: impostos municipais, impostos autárquicos, tributos municipais
          ar: الضرائب المحلية, الجبايات المحلية
          vi: thuế địa phương, thu thuế
          id: pajak daerah
      printed:
        - en: tax collection rate, tax collection efficiency, property tax collection rate
          fr: taux de recouvrement des impôts, taux de recouvrement fiscal
          es: eficiencia recaudatoria, efectividad del recaudo, eficiencia en el cobro del predial
          pt: taxa de cobrança de impostos, eficiência da arrecadação
          ar: نسبة تحصيل الضرائب, نسبة استخلاص الجبايات
          vi: tỷ lệ thu thuế trên số phải thu
          id: tingkat penagihan pajak, rasio realisasi terhadap ketetapan pajak
      numerator:
        raw: collected
        named:
          - en: collected, collection, amount collected
            fr: recouvré, recouvrements
            es: recaudado, recaudo, cobrado
            pt: arrecadado, cobrado
            ar: المحصل, المستخلص
            vi: số đã thu, đã nộp
            id: realisasi, tertagih
      denominator:
        raw: billed
        named:
          - en: billed, billing, assessed, demand, collectibles
            fr: émis, émissions, prises en charge
            es: facturado, emitido, emisión, liquidado
            pt: lançado, lançamento, liquidado
            ar: الربط, المستحق, التثقيلات
            vi: số phải thu, số lập bộ
            id: ketetapan, pokok ketetapan
        never: [budgeted, forecast]
      never: [part_year]

  - code: RA-FI8
    name: property_tax_share
    labels: {en: Property tax in municipal revenue, fr: Part de l'impôt foncier dans les recettes}
    definition: >-
      Recurrent taxes on land and buildings received by the municipality, as a share of its total
      revenue received in the same fiscal year, without loans or balances brought forward. Taxes
      on transfers of property and proceeds of land sales do not count as property tax.
    unit: "%"
    kind: share
    formula: 100 * tax / revenue
    raw:
      tax: {unit: LCU, about: recurrent taxes on land and buildings received}
      revenue: {unit: LCU, about: total revenue received without loans or opening balances}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0, 60]
    terms:
      en: [property tax, property rates]
      fr: [impôt foncier, taxe d'habitation, taxe sur les terrains urbains non bâtis]
      ar: [الضريبة العقارية, رسم السكن, الرسم على الأراضي الحضرية غير المبنية]
      pt: [imposto predial autárquico, IPRA]
      es: [impuesto predial, impuesto a los predios urbanos]
      vi: [thuế sử dụng đất phi nông nghiệp, thuế nhà đất]
      id: [pajak bumi dan bangunan]
    tables:
      printed:
        - en: property tax as a percentage of total revenue, property tax share of revenue
          fr: part de l'impôt foncier dans les recettes
          es: participación del predial en los ingresos totales
          pt: participação do IPTU na receita total, peso do imposto predial na receita
          ar: نسبة الضريبة العقارية من الإيرادات
          vi: tỷ trọng thuế nhà đất trong tổng thu
          id: kontribusi PBB terhadap pendapatan daerah
      numerator:
        raw: tax
        add: [property_tax]
        prefer: [actual]
        never: [budgeted, revised, forecast]
      denominator:
        raw: revenue
        named: [revenue]
        less: [financing]
        prefer: [actual]
        never: [budgeted, revised, forecast]
      never:
        - part_year
        - en: transfer tax, stamp duty, sale of land, IGF only, arrears
          fr: droits de mutation, droits d'enregistrement, vente de terrains, arriérés,
            restes à recouvrer
          es: alcabala, traslado de dominio, adquisición de inmuebles, venta de terrenos,
            cartera vencida, morosidad
          pt: ITBI, sisa, transmissão, venda de terrenos, dívida ativa
          ar: التصرفات العقارية, رسوم التسجيل, بيع الأراضي, المتأخرات
          vi: tiền sử dụng đất, chuyển quyền sử dụng đất, trước bạ, nợ đọng
          id: BPHTB, bea perolehan hak, tunggakan, piutang
